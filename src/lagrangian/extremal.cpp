#include "lagrangian/extremal.hpp"

#include <algorithm>
#include <cmath>

#include "lagrangian/stationary.hpp"

namespace strutt::lagrangian {
namespace {

constexpr int first_pieces = 16;
constexpr int most_passes = 60;
constexpr std::size_t most_entries = 4'000'000;  ///< of the Hessian
constexpr double shortest_piece = 1e-8;  ///< of the whole; at a cusp, shorter ones leave the Hessian to round-off
constexpr double roughest_cusp = 1e-4;

/// Even knots, and one wherever L jumps or kinks in time.
Vector first_knots(const Model& model, double from, double to) {
  Vector breaks = model.switch_times({model.lagrangian}, from, to, 4000);
  for (const Signal& signal : model.signals) {
    const Vector& times = signal.history->times();
    if (model.lagrangian.symbols().contains(signal.rates[0].name))
      breaks.insert(breaks.end(), times.begin(), times.end());
  }
  breaks.push_back(to);
  std::ranges::sort(breaks);
  Vector knots{from};
  const double apart = 1e-9 * (to - from);
  for (const double end : breaks) {
    const double start = knots.back();
    if (end < start + apart || (end != to && end > to - apart)) continue;
    const double count = std::ceil(first_pieces * (end - start) / (to - from));
    for (int k = 1; k < count; ++k) knots.push_back(start + (end - start) * k / count);
    knots.push_back(end);
  }
  return knots;
}

[[noreturn]] void fail_to_find(const Extremal& options, const char* cause) {
  fail(
      "no extremal was found between these ends: {}. There may be none, as for a soap film whose rings are too far "
      "apart; if there is one, give a `guess`{}",
      cause, options.guess.empty() ? "" : " that is nearer to it");
}

/// The knots, with the pieces that are too rough cut in two.
Vector refined(const Stationary& search, double tolerance, double shortest = shortest_piece) {
  const Path& path = search.path;
  const Vector scales = search.scales();
  Vector knots{path.knots[0]};
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    bool rough = false;
    for (std::size_t i = 0; i < path.size; ++i) rough = rough || path.roughness(piece, i) > tolerance * scales[i];
    const double end = path.knots[piece + 1];
    if (rough && end - knots.back() > shortest * (path.knots.back() - path.knots[0]))
      knots.push_back((knots.back() + end) / 2);
    knots.push_back(end);
  }
  return knots;
}

double distance(const Path& a, const Path& b, const Vector& scales) {
  double largest = 0;
  for (std::size_t k = 0; k < a.unknowns.size(); ++k)
    largest = std::max(largest, std::abs(a.unknowns[k] - b.unknowns[k]) / scales[k % a.size]);
  return largest;
}

}  // namespace

Path first_path(const Model& model, const Extremal& options) {
  const double span = options.to.time - options.from.time;
  Tape guess(options.guess.empty() ? Exprs(model.size()) : options.guess, model.scope.slots());
  Vector values = model.scope.values();
  const auto guessed = [&](double time) {
    values[model.time.slot] = time;
    const Vector positions = guess(values);
    return State{time, positions, guess.slopes(model.time.slot)};
  };
  const State first = guessed(options.from.time);
  const State last = guessed(options.to.time);
  return {first_knots(model, options.from.time, options.to.time), [&](double time) {
            State state = guessed(time);
            const double share = (time - options.from.time) / span;
            for (std::size_t i = 0; i < model.size(); ++i) {
              const double before = options.from.positions[i] - first.positions[i];
              const double after = options.to.positions[i] - last.positions[i];
              state.positions[i] += (1 - share) * before + share * after;
              state.velocities[i] += (after - before) / span;
            }
            return state;
          }};
}

ExtremalResult solve_extremal(const Model& model, const Extremal& options) {
  Action action(model);
  Path path = first_path(model, options);
  Vector least_scales = Stationary(action, path, Vector(model.size())).scales();
  for (double& scale : least_scales) scale *= 1e-2;
  bool confirming = false;
  for (int pass = 0; pass < most_passes; ++pass) {
    if (path.unknowns.size() * path.size * 2 * Path::degree > most_entries) break;
    // Without a guess a minimum is preferred; afterwards, the path that has been found is kept to.
    Stationary search(action, path, least_scales);
    const bool downhill = pass == 0 && options.guess.empty();
    if (!(downhill ? search.by_descent() : search.by_newton())) {
      search.path = path;
      if (!(downhill ? search.by_newton() : search.by_descent())) fail_to_find(options, "the search does not converge");
    }
    // Halving every piece must change nothing: knots can make a solution where the equations have none.
    if (confirming && distance(path, search.path, search.scales()) < std::max(100 * options.tolerance, 1e-7)) {
      if (refined(search, std::max(roughest_cusp, options.tolerance), 0).size() > path.knots.size()) break;
      const std::optional<long> descents = search.descents();
      if (!descents) fail_to_find(options, "the second variation is singular");
      return {search.path, action.value(search.path), *descents};
    }
    Vector knots = refined(search, options.tolerance);
    confirming = knots.size() == path.knots.size();
    if (confirming) knots = refined(search, -1);
    path = Path(knots, [&](double time) { return search.path.at(time); });
  }
  fail_to_find(options, "the path does not settle as its steps are refined");
}

}  // namespace strutt::lagrangian
