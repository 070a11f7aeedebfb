// A second opinion on docs/results.md, which shares no code with Bezzel: plain searches for queens, and
// a recurrence for bishops. It prints its counts modulo the prime 2^61 - 1.
//
//   c++ -std=c++17 -O3 -march=native -o riders riders.cpp
//   ./riders SIDE mobius       the placements of SIDE / 2 queens, rounded up, on a Möbius strip
//   ./riders SIDE amazons      the classes of SIDE amazons with a quarter turn
//   ./riders SIDE coverage K   the most squares that K queens at peace occupy or attack
//   ./riders SIDE guards 0|1   the smallest total covers by queens, in all or up to symmetry
//   ./riders SIDE bishops 0|1  the connected covers of the corner's colour, or of the other

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

using Word = uint64_t;
using Cell = std::array<int, 2>;

constexpr Word PRIME = (Word{1} << 61) - 1;

// An exact cover, searched from the line with the fewest choices. A line is a set of places, exactly one of which
// must get a piece, and has a bit for each place that is still free. A choice of a place fills some lines and
// bars some places.
struct Lines {
  using Places = std::array<Word, 24>;
  struct Choice {
    Word fills = 0;
    Places bars{};
  };
  std::array<std::array<Choice, 64>, 24> choices{};

  Word count(const Places &free, Word empty) const {
    if (!empty) return 1;
    int line = 0, fewest = 65;
    for (Word rest = empty; rest; rest &= rest - 1)
      if (int at = __builtin_ctzll(rest), places = __builtin_popcountll(free[at]); places < fewest)
        line = at, fewest = places;
    if (!(empty & (empty - 1))) return fewest;
    Word total = 0;
    for (Word places = free[line]; places; places &= places - 1) {
      const Choice &choice = choices[line][__builtin_ctzll(places)];
      Places next;
      Word left = empty & ~choice.fills, alive = 1;
      for (Word rest = left; rest && alive; rest &= rest - 1) {
        int at = __builtin_ctzll(rest);
        alive = next[at] = free[at] & ~choice.bars[at];
      }
      if (alive) total += count(next, left);
    }
    return total;
  }
};

// On the strip, the rows r and side - 1 - r join into one line, whose places are their cells. Shifts along the
// strip take the 2 * side places of the first line to each other, so only one of them is searched.
Word mobius(int side) {
  static Lines lines;
  Lines::Places free{};
  auto line = [&](int row) { return std::min(row, side - 1 - row); };
  auto place = [&](int row, int column) { return column + (row > line(row) ? side : 0); };
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++) {
      free[line(row)] |= Word{1} << place(row, column);
      auto &choice = lines.choices[line(row)][place(row, column)];
      choice.fills = Word{1} << line(row);
      for (int way = 0; way < 6; way++)
        for (int x = row, y = column, down = way % 2 ? 1 : -1; x >= 0 && x < side; x += down) {
          choice.bars[line(x)] |= Word{1} << place(x, y);
          y += way / 2 - 1;
          if (y < 0 || y == side) y = (y + side) % side, x = side - 1 - x, down = -down;
        }
    }
  free[0] = 1;
  return 2 * side * lines.count(free, (Word{1} << (side + 1) / 2) - 1);
}

// Here a line is a row of the upper half, and choosing a cell also takes its three quarter turns. On an odd board
// the centre is taken. No placement is its own mirror image, so a class has two.
Word amazons(int side) {
  static Lines lines;
  Lines::Places free{};
  int last = side - 1, half = side / 2;
  auto turns = [&](int x, int y) { return std::array<Cell, 4>{{{x, y}, {y, last - x}, {last - x, last - y}, {last - y, x}}}; };
  auto attacks = [](Cell a, Cell b) {
    int x = std::abs(a[0] - b[0]), y = std::abs(a[1] - b[1]);
    return x == y || x * y == 0 || x * y == 2;
  };
  for (int row = 0; row < half; row++)
    for (int column = 0; column < side; column++) {
      auto orbit = turns(row, column);
      if (attacks(orbit[0], orbit[1]) || attacks(orbit[0], orbit[2])) continue;
      if (side % 2 && attacks(orbit[0], {half, half})) continue;
      free[row] |= Word{1} << column;
      auto &choice = lines.choices[row][column];
      for (Cell cell : orbit) {
        if (cell[0] < half) choice.fills |= Word{1} << cell[0];
        for (int other = 0; other < half * side; other++)
          if (attacks(cell, {other / side, other % side})) choice.bars[other / side] |= Word{1} << other % side;
      }
    }
  // Each choice fills two lines.
  return half % 2 ? 0 : lines.count(free, (Word{1} << half) - 1) / 2;
}

// Branch and bound. A queen never gains more after other queens have come, so the greatest gains bound the rest.
struct Coverage {
  using Squares = std::vector<Word>;
  struct Candidate {
    int gain, square;
  };
  int side, best = 0;
  std::vector<Squares> reach;

  explicit Coverage(int side) : side(side), reach(side * side, Squares((side * side + 63) / 64)) {
    for (int a = 0; a < side * side; a++)
      for (int b = 0; b < side * side; b++)
        if (int x = std::abs(a / side - b / side), y = std::abs(a % side - b % side); x == y || x * y == 0)
          reach[a][b / 64] |= Word{1} << b % 64;
  }

  void search(const Squares &covered, int score, int queens, const Candidate *first, const Candidate *end) {
    if (!queens) return void(best = std::max(best, score));
    std::vector<Candidate> free;
    for (const Candidate *each = first; each < end && best < side * side; each++) {
      if (score + (queens - 1) * first->gain + each->gain <= best) break;
      if (covered[each->square / 64] >> each->square % 64 & 1) continue;
      int gain = 0;
      for (size_t at = 0; at < covered.size(); at++) gain += __builtin_popcountll(reach[each->square][at] & ~covered[at]);
      free.push_back({gain, each->square});
    }
    std::sort(free.begin(), free.end(), [](Candidate a, Candidate b) { return a.gain > b.gain; });
    for (size_t at = 0; at + queens <= free.size(); at++) {
      int bound = score;
      for (int more = 0; more < queens; more++) bound += free[at + more].gain;
      if (bound <= best) return;
      Squares next = covered;
      for (size_t word = 0; word < next.size(); word++) next[word] |= reach[free[at].square][word];
      search(next, score + free[at].gain, queens - 1, free.data() + at + 1, free.data() + free.size());
    }
  }

  int most(int queens) {
    std::vector<Candidate> all;
    for (int square = 0; square < side * side; square++) all.push_back({side * side, square});
    search(Squares(reach[0].size()), 0, queens, all.data(), all.data() + all.size());
    return best;
  }
};

// Tries 1, 2, ... queens. Some queen attacks the open square that has the fewest candidates, and a branch
// bars the candidates of the branches before it, so each smallest cover is met once.
struct Guards {
  using Squares = std::bitset<256>;
  int side;
  std::vector<Squares> attacks;
  std::vector<int> queens;
  std::set<std::vector<int>> covers, classes;

  explicit Guards(int side) : side(side), attacks(side * side) {
    Squares all;
    for (int a = 0; a < side * side; a++)
      for (int b = 0; b < side * side; b++) {
        int x = std::abs(a / side - b / side), y = std::abs(a % side - b % side);
        all[a] = true, attacks[a][b] = a != b && (x == y || x * y == 0);
      }
    for (int number = 1; covers.empty() && number <= side; number++) search(all, all, number);
  }

  void record() {
    std::set<std::vector<int>> images;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
      std::vector<int> image;
      for (int square : queens) {
        int x = square / side, y = square % side;
        if (symmetry & 1) x = side - 1 - x;
        if (symmetry & 2) y = side - 1 - y;
        image.push_back(symmetry & 4 ? y * side + x : x * side + y);
      }
      std::sort(image.begin(), image.end()), images.insert(image);
      if (!symmetry) covers.insert(image);
    }
    classes.insert(*images.begin());
  }

  void search(const Squares &open, Squares allowed, int left) {
    if (open.none()) return record();
    std::array<int, 256> gains{};
    int most = 0, needed = open.count();
    for (int square = 0; square < side * side; square++)
      if (allowed[square]) most = std::max(most, gains[square] = (attacks[square] & open).count());
    if (most * left < needed) return;
    for (int square = 0; square < side * side; square++)
      if (gains[square] + most * (left - 1) < needed) allowed[square] = false;
    Squares fewest = allowed;
    for (int square = 0; square < side * side; square++)
      if (open[square] && (attacks[square] & allowed).count() < fewest.count()) fewest = attacks[square] & allowed;
    std::vector<int> branches;
    for (int square = 0; square < side * side; square++)
      if (fewest[square]) branches.push_back(square);
    std::sort(branches.begin(), branches.end(), [&](int a, int b) { return gains[a] > gains[b]; });
    for (int square : branches) {
      allowed[square] = false, queens.push_back(square);
      search(open & ~attacks[square], allowed, left - 1), queens.pop_back();
    }
  }
};

Word times(Word a, Word b) { return static_cast<unsigned __int128>(a) * b % PRIME; }

// The diagonals of one colour are taken from the shortest up, so each crosses all the antidiagonals that the
// earlier ones cross. A state describes the antidiagonals so far:
//   parts   for each connected set of bishops, the number of antidiagonals that it occupies;
//   needed  the number of empty ones that cross an empty diagonal, and so must get a bishop later;
//   spare   the number of the other empty ones.
Word bishops(int side, int colour) {
  using State = std::tuple<std::vector<int>, int, int>;
  std::vector<int> lengths;
  for (int sum = colour; sum <= 2 * side - 2; sum += 2) lengths.push_back(side - std::abs(sum - side + 1));
  std::sort(lengths.begin(), lengths.end());
  std::vector<std::vector<Word>> choose(side + 1, std::vector<Word>(side + 1));
  for (int n = 0; n <= side; n++)
    for (int k = 0; k <= n; k++) choose[n][k] = k ? choose[n - 1][k - 1] + choose[n - 1][k] : 1;
  std::map<State, Word> states{{{}, 1}};
  int crossed = 0;
  for (int length : lengths) {
    std::map<State, Word> next;
    auto add = [&](const State &state, Word ways) { next[state] = (next[state] + ways) % PRIME; };
    for (auto &[state, ways] : states) {
      auto [parts, needed, spare] = state;
      spare += length - crossed;
      add({parts, needed + spare, 0}, ways);
      for (Word met = 0; met < Word{1} << parts.size(); met++) {
        std::vector<int> apart;
        Word joined = 0, joining = ways;
        for (size_t at = 0; at < parts.size(); at++)
          if (met >> at & 1) joined += parts[at], joining = times(joining, (Word{1} << parts[at]) - 1);
          else apart.push_back(parts[at]);
        for (int some = 0; some <= needed; some++)
          for (int more = joined + some ? 0 : 1; more <= spare; more++) {
            std::vector<int> after = apart;
            after.push_back(joined + some + more), std::sort(after.begin(), after.end());
            add({after, needed - some, spare - more}, times(joining, times(choose[needed][some], choose[spare][more])));
          }
      }
    }
    states = next, crossed = length;
  }
  Word total = 0;
  for (auto &[state, ways] : states)
    if (std::get<0>(state).size() == 1 && !std::get<1>(state)) total = (total + ways) % PRIME;
  return total;
}

int main(int number, char **arguments) {
  if (number < 3) return 2;
  int side = std::atoi(arguments[1]), value = number > 3 ? std::atoi(arguments[3]) : 0;
  std::string question = arguments[2];
  Word answer;
  if (question == "mobius" && side <= 32) answer = mobius(side);
  else if (question == "amazons" && side <= 49) answer = amazons(side);
  else if (question == "coverage") answer = Coverage(side).most(value);
  else if (question == "guards" && side <= 16) answer = value ? Guards(side).classes.size() : Guards(side).covers.size();
  else if (question == "bishops" && side <= 60) answer = bishops(side, value);
  else return 2;
  std::printf("%llu\n", static_cast<unsigned long long>(answer % PRIME));
}
