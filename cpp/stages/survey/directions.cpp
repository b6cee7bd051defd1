#include "stages/survey/directions.h"

#include <algorithm>

#include "dsp/quantile.h"
#include "dsp/random.h"
#include "stages/survey/zones.h"

namespace unbraid {
namespace {

/// Takes each phase as less than a quarter turn from a gain of either sign.
Path directionOf(const Zone& zone) {
  Eigen::Index loudest = 0;
  zone.raw.cwiseAbs2().maxCoeff(&loudest);
  Path direction{RealVector(zone.raw.size()), RealVector::Zero(zone.raw.size())};
  for (int m = 0; m < zone.raw.size(); ++m) {
    const Complex ratio = zone.raw[m] / zone.raw[loudest];
    direction.gains[m] = std::copysign(std::abs(ratio), ratio.real());
    direction.delays[m] = -std::arg(ratio * direction.gains[m]) / zone.frequency;
  }
  return direction;
}

/// One Gauss-Newton step towards the zones that agree, the purest counting most.
void polish(Path& direction, const std::vector<Zone>& zones, const std::vector<float>& agreed) {
  Eigen::Index loudest = 0;
  direction.gains.cwiseAbs().maxCoeff(&loudest);
  RealVector gains = RealVector::Zero(direction.gains.size()), turns = gains;
  float total = 1e-20F, leverage = 1e-20F;
  for (int z = 0; z < zones.size(); ++z) {
    const Zone& zone = zones[z];
    if (agreed[z] < 0.1F || std::norm(zone.raw[loudest]) < 1e-3F * zone.raw.squaredNorm()) continue;
    const float weight = agreed[z] * zone.unclaimed / (zone.impurity + 1e-4F);
    for (int m = 0; m < gains.size(); ++m) {
      const float delay = direction.delays[m] - direction.delays[loudest];
      const Complex left = zone.raw[m] / zone.raw[loudest] * std::polar(1.F, zone.frequency * delay);
      gains[m] += weight * left.real();
      turns[m] += weight * left.imag() * zone.frequency;
    }
    total += weight;
    leverage += weight * zone.frequency * zone.frequency;
  }
  if (total < 1e-6F) return;
  direction.gains = gains / total;
  direction.delays.array() -=
      turns.array() / leverage * direction.gains.array() / (direction.gains.array().square() + 1e-4F);
}

/// One zone fixes a delay only up to half turns at its own frequency. This takes, for each microphone, the
/// delay and sign that the agreeing zones of all frequencies share.
Path unwrapped(Path direction, const std::vector<Zone>& zones, const std::vector<float>& agreed) {
  constexpr int kSteps = 128;                           // to either side: 2 ms for a band that ends at 4 kHz
  const float spacing = 0.4F / zones.back().frequency;  // samples
  Eigen::Index loudest = 0;
  direction.gains.cwiseAbs().maxCoeff(&loudest);
  direction.gains *= std::copysign(1.F, direction.gains[loudest]);
  for (int m = 0; m < direction.gains.size(); ++m) {
    if (m == loudest) continue;
    std::array<Lane, 2 * kSteps / kLanes> votes{};
    for (int z = 0; z < zones.size(); ++z) {
      if (agreed[z] < 0.1F) continue;
      const Zone& zone = zones[z];
      const Complex cross =
          zone.raw[m] * std::conj(zone.raw[loudest]) * (agreed[z] * zone.unclaimed / zone.raw.squaredNorm());
      const ComplexLane turn = phasor(splat(zone.frequency * spacing * kLanes));
      ComplexLane vote =
          splat(cross) * phasor((Lane{0, 1, 2, 3} - float{kSteps}) * (zone.frequency * spacing));
      for (Lane& total : votes) total += vote.re, vote = vote * turn;
    }
    const std::span<const float> all = floatsIn(std::span<const Lane>(votes));
    const auto peak = std::ranges::max_element(all, {}, [](float total) { return std::abs(total); });
    direction.delays[m] =
        direction.delays[loudest] + spacing * static_cast<float>(peak - all.begin() - kSteps);
    direction.gains[m] = std::copysign(direction.gains[m], *peak);
  }
  return direction;
}

struct Shape {
  float width;
  bool delayed;
};

/// The best of some unclaimed zones' own directions, polished.
Path nextDirection(const Snapshot& snapshot, const std::vector<Zone>& zones, Shape shape, Random& random) {
  constexpr int kGuesses = 16, kDrawsPerGuess = 6;
  Path best;
  float bestSupport = -1;
  for (int guess = 0; guess < kGuesses; ++guess) {
    const auto promise = [](const Zone& zone) { return std::pow(zone.unclaimed, 8.F) / zone.impurity; };
    const Zone* drawn = &zones[random.below(static_cast<int>(zones.size()))];
    for (int draw = 1; draw < kDrawsPerGuess; ++draw) {
      const Zone& other = zones[random.below(static_cast<int>(zones.size()))];
      if (promise(other) > promise(*drawn)) drawn = &other;
    }
    Path direction = directionOf(*drawn);
    if (!shape.delayed) direction.delays.setZero();
    const float share = support(zones, agreement(snapshot, zones, direction, 2 * shape.width));
    if (share > bestSupport) best = direction, bestSupport = share;
  }
  if (shape.delayed) {
    const Path other = unwrapped(best, zones, agreement(snapshot, zones, best, 8 * shape.width));
    if (support(zones, agreement(snapshot, zones, other, 2 * shape.width)) > bestSupport) best = other;
  }
  for (const float widening : {4.F, 2.F, 1.F, 1.F, 0.5F}) {
    polish(best, zones, agreement(snapshot, zones, best, widening * shape.width));
    if (!shape.delayed) best.delays.setZero();
  }
  best.gains.normalize();
  best.delays.array() -= float{best.delays[0]};
  return best;
}

Directions search(const Snapshot& snapshot, std::vector<Zone> zones, Shape shape, int wanted,
                  std::uint32_t seed) {
  constexpr float kLeastSupport = 0.015F;
  Directions directions{.delayed = shape.delayed};
  Random random(seed);
  for (int n = 0; n < kMaxSources && (n < wanted || n == directions.clear); ++n) {
    const Path& direction = directions.found.emplace_back(nextDirection(snapshot, zones, shape, random));
    const float share = support(zones, agreement(snapshot, zones, direction, shape.width));
    if (n == directions.clear && share > kLeastSupport) ++directions.clear, directions.fit += share;
    // No later direction is much better supported than the first, so a weak first one means a room.
    if (n == 0 && share < 3 * kLeastSupport) return {};
    // A wider claim, so that a source's own scatter is not taken for the next.
    const std::vector<float> claimed = agreement(snapshot, zones, direction, 4 * shape.width);
    for (int z = 0; z < zones.size(); ++z) zones[z].unclaimed *= 1 - claimed[z];
  }
  return directions;
}

/// Compares each zone with its nearest direction: whitened, and as recorded, since whitening hides what a far
/// microphone hears.
void measureErrors(const Snapshot& snapshot, const std::vector<Zone>& zones, Directions& directions) {
  std::vector<float> nearest(zones.size(), 1), errors(zones.size()), echoes(zones.size());
  for (const Path& direction : std::span(directions.found).first(directions.clear)) {
    const std::vector<float> misfit = misfitsOf(snapshot, zones, direction);
    Eigen::Index loudest = 0;
    const float own = direction.gains.cwiseAbs2().maxCoeff(&loudest);
    for (int z = 0; z < zones.size(); ++z) {
      if (misfit[z] >= nearest[z] || zones[z].raw[loudest] == Complex()) continue;
      const Vector expected = responseOf(direction, zones[z].frequency);
      nearest[z] = misfit[z];
      errors[z] = (zones[z].raw * (expected[loudest] / zones[z].raw[loudest]) - expected).squaredNorm();
      echoes[z] = errors[z] / (1 - own + 1e-6F);
    }
  }
  directions.noise = 0.1F * quantile(errors, 0.1F);  // most of even the best zones' error is other sources
  directions.echo = quantile(echoes, 0.5F);
  for (int z = 0; z < zones.size(); ++z) nearest[z] /= zones[z].impurity;
  directions.excess = quantile(nearest, 0.5F);
}

}  // namespace

Directions findDirections(const Snapshot& snapshot, int wanted, std::uint32_t seed) {
  const float width = 0.005F * static_cast<float>(snapshot.x.layers() - 1);
  const std::vector<Zone> zones = purestZones(snapshot);
  if (zones.empty()) return {};
  Directions directions = search(snapshot, zones, {width, true}, wanted, seed);
  if (directions.fit == 0) return directions;
  // Delays must explain clearly more than gains alone do.
  Directions undelayed = search(snapshot, zones, {width, false}, wanted, seed);
  if (undelayed.fit >= 0.95F * directions.fit && undelayed.clear <= directions.clear) directions = undelayed;
  directions.owedToDelays = directions.fit - undelayed.fit;
  measureErrors(snapshot, zones, directions);
  return directions;
}

}  // namespace unbraid
