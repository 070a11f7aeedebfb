// A second opinion on docs/results.md, which shares no code with Bezzel: a transfer matrix in a hash
// table, modulo 2^128, with Burnside's lemma for the classes.
//
//   c++ -O2 -o leapers leapers.cpp
//   ./leapers king|knight|zebra SIDE PIECES|any [torus] [maximal] [distinct]

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

using Number = unsigned __int128;
using Cell = std::array<int, 2>;
using Graph = std::vector<std::set<int>>;

// Keys, each with a row of sums by the number of pieces.
struct Table {
  size_t span;
  std::vector<Number> keys, sums;
  std::vector<unsigned> places;

  void clear(size_t room) {
    keys.clear(), sums.clear();
    places.assign(size_t{4} << (64 - __builtin_clzll(room + 1)), 0);
  }

  Number *row(Number key) {
    size_t hash = (size_t(key) ^ size_t(key >> 64) * 0xc2b2ae3d27d4eb4f) * 0x9e3779b97f4a7c15;
    for (size_t at = hash >> __builtin_clzll(places.size() - 1);; at = (at + 1) % places.size()) {
      if (!places[at]) keys.push_back(key), sums.resize(sums.size() + span), places[at] = keys.size();
      if (keys[places[at] - 1] == key) return &sums[(places[at] - 1) * span];
    }
  }
};

// Independent sets of a total size, or of any if that is -1. A later vertex has a bit if it is attacked, and
// for a maximal set an earlier one has a bit while it is neither taken nor attacked.
Number count(const Graph &graph, const std::vector<int> &sizes, int pieces, bool maximal) {
  auto bit = [](int vertex) { return Number{1} << vertex % 128; };
  Table old{size_t(std::max(pieces, 0) + 1)}, next = old;
  old.clear(1), old.row(0)[0] = 1;
  for (int vertex = 0; vertex < int(graph.size()); vertex++) {
    Number later = 0, earlier = 0, due = 0;
    for (int other : graph[vertex]) {
      if (std::abs(other - vertex) >= 128 || (maximal && graph.size() > 128)) std::abort();
      (other > vertex ? later : earlier) |= bit(other);
    }
    for (int other = 0; maximal && other <= vertex; other++)
      if (graph[other].empty() || *graph[other].rbegin() <= vertex) due |= bit(other);
    next.clear(old.keys.size());
    for (size_t state = 0; state < old.keys.size(); state++) {
      auto add = [&](Number key, size_t shift) {
        Number *from = &old.sums[state * old.span], *end = from + old.span - std::min(shift, old.span);
        if (key & due || std::all_of(from, end, [](Number sum) { return !sum; })) return;
        for (Number *to = next.row(key) + shift; from < end;) *to++ += *from++;
      };
      Number key = old.keys[state];
      add(maximal ? key ^ bit(vertex) : key & ~bit(vertex), 0);
      if (!(key & bit(vertex))) add((maximal ? key & ~earlier : key) | later, pieces < 0 ? 0 : sizes[vertex]);
    }
    std::swap(old, next);
  }
  return old.keys.empty() ? 0 : old.sums.back();
}

int main(int number, char **arguments) {
  if (number < 4) return 2;
  std::set<std::string> words(arguments + 1, arguments + number);
  int side = std::atoi(arguments[2]), pieces = words.count("any") ? -1 : std::atoi(arguments[3]);
  auto attacks = [&](Cell a, Cell b) {
    int x = std::abs(a[0] - b[0]), y = std::abs(a[1] - b[1]);
    if (words.count("torus")) x = std::min(x, side - x), y = std::min(y, side - y);
    return words.count("king") ? std::max(x, y) == 1 : x * x + y * y == (words.count("zebra") ? 13 : 5);
  };
  // One symmetry of each class, with the size of the class.
  const int weights[] = {1, 2, 1, 2, 2};
  Number total = 0;
  for (int symmetry = 0; symmetry < (words.count("distinct") ? 5 : 1); symmetry++) {
    auto image = [&](Cell cell) {
      int x = cell[0], y = cell[1], last = side - 1;
      return std::array<Cell, 5>{{{x, y}, {y, last - x}, {last - x, last - y}, {x, last - y}, {y, x}}}[symmetry];
    };
    auto clash = [&](auto &some, auto &others) {
      for (Cell a : some)
        for (Cell b : others)
          if (attacks(a, b)) return true;
      return false;
    };
    std::vector<std::set<Cell>> orbits;
    std::vector<int> sizes;
    for (int index = 0; index < side * side; index++) {
      Cell first{index / side, index % side};
      std::set<Cell> orbit;
      for (Cell cell = first; orbit.insert(cell).second;) cell = image(cell);
      if (*orbit.begin() == first && !clash(orbit, orbit)) orbits.push_back(orbit), sizes.push_back(orbit.size());
    }
    Graph graph(orbits.size());
    for (size_t a = 0; a < orbits.size(); a++)
      for (size_t b = 0; b < orbits.size(); b++)
        if (clash(orbits[a], orbits[b])) graph[a].insert(b);
    total += weights[symmetry] * count(graph, sizes, pieces, words.count("maximal"));
  }
  std::string digits;
  for (total /= words.count("distinct") ? 8 : 1; total || digits.empty(); total /= 10) digits.insert(0, 1, '0' + total % 10);
  std::puts(digits.c_str());
}
