#include "evaluation/recoverability.h"

#include <array>
#include <cmath>

#include "dsp/random.h"
#include "stages/sparse/shortest_path.h"
#include "stages/sparse/sparse_recovery.h"

namespace unbraid {
namespace {

/// An error this far below a point's power is rounding.
constexpr float kExact = 1e-6F;

struct Tally {
  double exact = 0, power = 0, error = 0;
};

Matrix uniformMixing(int microphones, int sources, Random& random) {
  Matrix mixing(microphones, sources);
  for (int n = 0; n < sources; ++n) {
    for (int m = 0; m < microphones; ++m) mixing(m, n) = {random.uniform() - 0.5F, random.uniform() - 0.5F};
    mixing.col(n) *= 1 / mixing.col(n).norm();
  }
  return mixing;
}

/// Exponential moduli and uniform phases.
ComplexLane sparseValues(Random& random) {
  ComplexLane values{};
  for (int lane = 0; lane < kLanes; ++lane) {
    const float modulus = -std::log(random.uniform()),
                phase = 2 * std::numbers::pi_v<float> * random.uniform();
    values.re[lane] = modulus * std::cos(phase), values.im[lane] = modulus * std::sin(phase);
  }
  return values;
}

void tryPoints(ShortestPath& solver, const Matrix& mixing, int active, Random& random, Tally& tally) {
  std::array<ComplexLane, kMaxSources> truth{}, found{};
  std::array<ComplexLane, kMaxChannels> x{};
  for (int n = 0; n < active; ++n) {
    truth[n] = sparseValues(random);
    for (int m = 0; m < mixing.rows(); ++m) x[m] += splat(mixing(m, n)) * truth[n];
  }
  solver.solve(x.data(), found.data());
  Lane power{}, error{};
  for (int n = 0; n < mixing.cols(); ++n) power += norm(truth[n]), error += norm(found[n] - truth[n]);
  tally.exact += sum(error < kExact * power ? splat(1) : splat(0));
  tally.power += sum(power), tally.error += sum(error);
}

}  // namespace

Task<Array2<float>> recoverability(int microphones, int sources, int trials, std::uint32_t seed, Team& team) {
  requireFewSubsets(microphones, sources);
  ShortestPath solver(microphones, sources);
  std::vector<Tally> tallies(microphones);
  Random random(seed);
  team.expect(1);
  co_await team.forEach({trials}, [&](Range /*trial*/) {
    const Matrix mixing = uniformMixing(microphones, sources, random);
    solver.setMixing(mixing);
    for (int active = 1; active <= microphones; ++active)
      tryPoints(solver, mixing, active, random, tallies[active - 1]);
  });
  Array2<float> table(microphones, 2);
  for (int row = 0; row < microphones; ++row) {
    const Tally& tally = tallies[row];
    table[row][0] = static_cast<float>(tally.exact / trials / kLanes);
    table[row][1] = static_cast<float>(-10 * std::log10(std::max(tally.error / tally.power, 1e-10)));
  }
  co_return table;
}

}  // namespace unbraid
