// A second opinion on docs/results.md, which shares no code with Bezzel: transfer matrices in hash
// tables, with Burnside's lemma for the classes. It prints its counts modulo the prime 2^61 - 1.
//
//   c++ -std=c++17 -O3 -march=native -o leapers leapers.cpp
//   ./leapers SIDE PIECE torus|cylinder
//   ./leapers SIDE PIECE [pieces=K | sizes] [maximal] [distinct]
//   ./leapers SIDE PIECE pairs=K [SYMMETRY...]
//
// PIECE is king, knight, wazir or zebra. `sizes` prints a count for each number of pieces from 1 on, and
// `pairs` allows at most K attacking pairs. The symmetries have Bezzel's names.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <vector>

using Key = unsigned __int128;
using Residue = uint64_t;
using Residues = std::vector<Residue>;
using Cell = std::array<int, 2>;
using Names = std::vector<std::string>;

constexpr Residue PRIME = (Residue{1} << 61) - 1;

// The result is at most PRIME, which stands for 0.
Residue plus(Residue a, Residue b) { return ((a + b) & PRIME) + ((a + b) >> 61); }
Residue times(Residue a, Residue b) { return Key{a} * b % PRIME; }
// The bits of a key are used in a cycle. That is safe while no edge joins vertices that are 64 or more apart.
Key bit(int vertex) { return Key{1} << vertex % 128; }

// Numbers keys in the order in which they come, and keeps a row of sums for each.
struct Table {
  size_t span = 0;
  std::vector<Key> keys;
  Residues sums;
  std::vector<unsigned> places;

  // Empties the table, and leaves space for 2 * room keys.
  void clear(size_t room) {
    keys.clear(), sums.clear();
    places.assign(size_t{4} << (64 - __builtin_clzll(room + 1)), 0);
  }

  unsigned index(Key key) {
    size_t hash = (size_t(key) ^ size_t(key >> 64) * 0xc2b2ae3d27d4eb4f) * 0x9e3779b97f4a7c15;
    size_t last = places.size() - 1;
    for (size_t at = hash >> __builtin_clzll(last);; at = (at + 1) & last) {
      if (!places[at]) keys.push_back(key), sums.resize(sums.size() + span), places[at] = keys.size();
      if (keys[places[at] - 1] == key) return places[at] - 1;
    }
  }

  // Adds the row `state` of `old` to the row of `key`, moved right by `shift` places.
  void add(Key key, const Table &old, size_t state, size_t shift) {
    const Residue *from = &old.sums[state * span], *end = from + span - std::min(shift, span);
    if (std::all_of(from, end, [](Residue sum) { return !sum; })) return;
    for (size_t to = index(key) * span + shift; from < end; to++) sums[to] = plus(sums[to], *from++);
  }
};

struct Board {
  int side;
  std::string piece;

  bool leaps(int x, int y) const {
    if (piece == "king") return std::max(std::abs(x), std::abs(y)) == 1;
    return x * x + y * y == (piece == "wazir" ? 1 : piece == "knight" ? 5 : 13);
  }

  Cell image(const std::string &symmetry, Cell cell) const {
    int x = cell[0], y = cell[1], last = side - 1;
    if (symmetry == "rotate-90") return {y, last - x};
    if (symmetry == "rotate-180") return {last - x, last - y};
    if (symmetry == "flip-left-right") return {x, last - y};
    if (symmetry == "flip-top-bottom") return {last - x, y};
    if (symmetry == "flip-diagonal") return {y, x};
    if (symmetry == "flip-antidiagonal") return {last - y, last - x};
    std::fprintf(stderr, "`%s` is not understood\n", symmetry.c_str());
    std::exit(2);
  }
};

// A vertex is an orbit of cells. An edge or a loop has the number of its attacking pairs.
struct Graph {
  std::vector<int> sizes, loops;
  std::vector<std::map<int, int>> edges;
  int width = 0;

  Graph(const Board &board, const Names &symmetries, bool by_columns) {
    std::map<Cell, int> vertices;
    for (int index = 0; index < board.side * board.side; index++) {
      Cell first{index / board.side, index % board.side};
      if (by_columns) std::swap(first[0], first[1]);
      std::vector<Cell> orbit{first};
      for (size_t at = 0; at < orbit.size(); at++)
        for (auto &symmetry : symmetries)
          if (Cell cell = board.image(symmetry, orbit[at]); !std::count(orbit.begin(), orbit.end(), cell))
            orbit.push_back(cell);
      if (*std::min_element(orbit.begin(), orbit.end()) != first) continue;
      for (Cell cell : orbit) vertices[cell] = sizes.size();
      sizes.push_back(orbit.size());
    }
    loops.resize(sizes.size()), edges.resize(sizes.size());
    for (auto [a, u] : vertices)
      for (auto [b, v] : vertices)
        if (a < b && board.leaps(a[0] - b[0], a[1] - b[1])) {
          u == v ? loops[u]++ : (edges[u][v]++, edges[v][u]++);
          width = std::max(width, std::abs(u - v));
        }
  }

  // The vertices that can be forgotten after this one, and no sooner: none of them has a later neighbour.
  Key finished(int vertex) const {
    auto last = [&](int v) { return edges[v].empty() ? v : std::max(v, edges[v].rbegin()->first); };
    Key done = 0;
    for (int other = 0; other <= vertex; other++)
      if (last(other) == vertex) done |= bit(other);
    return done;
  }
};

Graph narrow_graph(const Board &board, const Names &symmetries) {
  Graph rows(board, symmetries, false), columns(board, symmetries, true);
  if (std::min(rows.width, columns.width) >= 64) std::fputs("the board is too wide\n", stderr), std::exit(2);
  return rows.width <= columns.width ? rows : columns;
}

// Takes the vertices in turn. For each, `steps` gives what moves one state of the old table to the next.
template <class Steps> Residues sweep(const Graph &graph, size_t span, Steps steps) {
  Table old, next;
  old.span = next.span = span;
  old.clear(1), old.index(0), old.sums[0] = 1;
  for (int vertex = 0; vertex < int(graph.sizes.size()); vertex++) {
    auto step = steps(vertex);
    next.clear(old.keys.size());
    for (size_t state = 0; state < old.keys.size(); state++) step(old, state, next);
    std::swap(old, next);
  }
  return old.keys.empty() ? Residues(span) : old.sums;
}

// Independent sets by their size up to `most`, or all together if that is negative. A later vertex has a
// bit if it is attacked. For a maximal set, an earlier one has a bit while it is neither taken nor attacked.
Residues independent_sets(const Graph &graph, int most, bool maximal) {
  return sweep(graph, std::max(most, 0) + 1, [&](int vertex) {
    Key later = 0, earlier = 0, due = maximal ? graph.finished(vertex) : 0, own = bit(vertex);
    for (auto [other, pairs] : graph.edges[vertex]) (other > vertex ? later : earlier) |= bit(other);
    size_t size = most < 0 ? 0 : graph.sizes[vertex];
    bool barred = graph.loops[vertex];
    return [=](const Table &old, size_t state, Table &next) {
      Key key = old.keys[state], empty = maximal ? key ^ own : key & ~own, taken = (key & ~earlier) | later;
      if (!(empty & due)) next.add(empty, old, state, 0);
      if (!(key & own) && !(taken & due) && !barred) next.add(taken, old, state, size);
    };
  });
}

// All sets by their attacking pairs, up to `most`. An earlier vertex has a bit if it is taken.
Residues sets_by_pairs(const Graph &graph, int most) {
  return sweep(graph, most + 1, [&](int vertex) {
    std::vector<std::pair<Key, int>> earlier;
    for (auto [other, pairs] : graph.edges[vertex])
      if (other < vertex) earlier.push_back({bit(other), pairs});
    Key kept = ~graph.finished(vertex);
    int loops = graph.loops[vertex];
    return [=](const Table &old, size_t state, Table &next) {
      Key key = old.keys[state];
      int made = loops;
      for (auto [other, pairs] : earlier) made += key & other ? pairs : 0;
      next.add(key & kept, old, state, 0), next.add((key | bit(vertex)) & kept, old, state, made);
    };
  });
}

// One row of an endless cylinder. A state has the attacked cells, from the next cell on.
struct Ring {
  static constexpr unsigned NONE = -1;
  int side;
  Table states;
  // For each cell and state, the next state if the cell stays empty and if it is taken.
  std::vector<std::vector<std::array<unsigned, 2>>> steps;

  explicit Ring(const Board &board) : side(board.side), steps(side) {
    states.clear(1), states.index(0);
    // The states at the start of a row grow until a whole row adds no more.
    for (size_t known = 0; known < states.keys.size();) {
      known = states.keys.size();
      std::vector<Key> starts = states.keys;
      for (int column = 0; column < side; column++) {
        Key attacked = 0;
        for (int x = 0; x <= 3; x++)
          for (int y = -3; y <= 3; y++)
            if (int ahead = x * side + (column + y + side) % side - column; ahead > 0 && board.leaps(x, y))
              attacked |= bit(ahead);
        std::vector<Key> old = states.keys;
        states.clear(std::max(old.size(), known)), steps[column].clear();
        if (column == side - 1)
          for (Key key : starts) states.index(key);
        for (Key key : old)
          steps[column].push_back({states.index(key >> 1), key & 1 ? NONE : states.index((key | attacked) >> 1)});
      }
    }
  }

  // Moves several vectors of sums through all the rows of the board.
  template <size_t LANES> void pass(std::vector<std::array<Residue, LANES>> &sums) const {
    std::vector<std::array<Residue, LANES>> next;
    for (int cell = 0; cell < side * side; cell++, std::swap(sums, next)) {
      next.assign(steps[(cell + 1) % side].size(), {});
      for (size_t state = 0; state < sums.size(); state++) {
        auto from = sums[state];
        for (unsigned to : steps[cell % side][state])
          for (size_t lane = 0; to != NONE && lane < LANES; lane++) next[to][lane] = plus(next[to][lane], from[lane]);
      }
    }
  }

  Residue cylinder() const {
    std::vector<std::array<Residue, 1>> sums(states.keys.size());
    sums[0] = {1}, pass(sums);
    Residue total = 0;
    for (auto [sum] : sums) total = plus(total, sum);
    return total;
  }

  // The least image of a state under the ring's turns and reflections.
  Key least(Key key) const {
    Key best = key;
    for (int sign : {1, -1})
      for (int turn = 0; turn < side; turn++) {
        Key image = 0;
        for (int at = 0; key >> at; at++)
          if (key >> at & 1) image |= bit(at - at % side + (sign * (at % side) + turn + side) % side);
        best = std::min(best, image);
      }
    return best;
  }

  // The trace, from one state of each class.
  Residue torus() {
    constexpr size_t LANES = 8;
    std::map<unsigned, Residue> sizes;
    for (size_t state = 0; state < states.keys.size(); state++) sizes[states.index(least(states.keys[state]))]++;
    std::vector<std::pair<unsigned, Residue>> classes(sizes.begin(), sizes.end());
    Residue total = 0;
    for (size_t first = 0; first < classes.size(); first += LANES) {
      std::vector<std::array<Residue, LANES>> sums(states.keys.size());
      size_t lanes = std::min(LANES, classes.size() - first);
      for (size_t lane = 0; lane < lanes; lane++) sums[classes[first + lane].first][lane] = 1;
      pass(sums);
      for (size_t lane = 0; lane < lanes; lane++) {
        auto [state, size] = classes[first + lane];
        total = plus(total, times(sums[state][lane], size));
      }
    }
    return total;
  }
};

// Burnside's lemma, with one symmetry of each class and the size of that class.
Residues distinct_sets(const Board &board, int most) {
  const std::map<Names, Residue> classes{
      {{}, 1}, {{"rotate-90"}, 2}, {{"rotate-180"}, 1}, {{"flip-left-right"}, 2}, {{"flip-diagonal"}, 2}};
  // The inverse of 8, since 2^61 is 1 modulo the prime.
  constexpr Residue EIGHTH = Residue{1} << 58;
  Residues total(std::max(most, 0) + 1);
  for (auto &[symmetries, size] : classes) {
    Residues fixed = independent_sets(narrow_graph(board, symmetries), most, false);
    for (size_t at = 0; at < total.size(); at++) total[at] = plus(total[at], times(fixed[at], size * EIGHTH));
  }
  return total;
}

Residues count(const Board &board, Names words) {
  auto take = [&](const std::string &start) {
    auto word = std::find_if(words.begin(), words.end(), [&](auto &each) { return !each.rfind(start, 0); });
    if (word == words.end()) return -1;
    int value = std::atoi(word->c_str() + start.size());
    return words.erase(word), value;
  };
  if (words == Names{"torus"}) return {Ring(board).torus()};
  if (words == Names{"cylinder"}) return {Ring(board).cylinder()};
  if (int pairs = take("pairs="); pairs >= 0) {
    Residue total = 0;
    for (Residue sum : sets_by_pairs(narrow_graph(board, words), pairs)) total = plus(total, sum);
    return {total};
  }
  bool sizes = take("sizes") >= 0, maximal = take("maximal") >= 0, distinct = take("distinct") >= 0;
  int most = sizes ? board.side * board.side : take("pieces=");
  if (!words.empty() || (maximal && distinct)) std::exit(2);
  Residues sums = distinct ? distinct_sets(board, most) : independent_sets(narrow_graph(board, {}), most, maximal);
  if (!sizes) return {sums.back()};
  while (!(sums.back() % PRIME)) sums.pop_back();
  return {sums.begin() + 1, sums.end()};
}

int main(int number, char **arguments) {
  if (number < 3 || !std::set<std::string>{"king", "knight", "wazir", "zebra"}.count(arguments[2])) return 2;
  for (Residue sum : count({std::atoi(arguments[1]), arguments[2]}, {arguments + 3, arguments + number}))
    std::printf("%llu\n", static_cast<unsigned long long>(sum % PRIME));
}
