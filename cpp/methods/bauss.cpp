// Blind anechoic underdetermined source separation (Saab, 2005, chapter 3). Strong time-frequency points
// cluster around each source's attenuations and delays; with those known, each point is split among the few
// sources that reach it by the shortest path.
#include "dsp/quantile.h"
#include "methods/method.h"
#include "stages/paths.h"
#include "stages/sparse_recovery.h"

namespace unbraid {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

/// Equation 3.12: attenuations, then delays times `scale`. A phase beyond a quarter turn is read as a
/// negative gain.
Points featuresOf(const ChosenPoints& points, float scale) {
  const int channels = points.channels();
  Points features{{points.groups(), 2 * channels - 1}, points.directions.weights};
  for (int g = 0; g < points.groups(); ++g) {
    const std::span<Lane> feature = features.values[g];
    for (int m = 0; m < channels; ++m) feature[m] = sqrt(norm(points.at(g, m)));
    for (int m = 1; m < channels; ++m) {
      const Lane lag = phaseLag(points, g, m);
      const LaneMask negative = abs(lag) > kPi / 2;
      feature[m] = negative ? -feature[m] : feature[m];
      feature[channels + m - 1] =
          (negative ? lag + (lag < 0 ? splat(kPi) : splat(-kPi)) : lag) * scale / points.frequencies[g];
    }
    // The delay of a low bin is as uncertain as its period is long.
    features.weights[g] *= min(points.frequencies[g] * points.frequencies[g] / (scale * scale), splat(1));
  }
  return features;
}

Task<std::vector<Path>> clusterPaths(const Problem& problem, const ChosenPoints& points, int count) {
  constexpr int kStarts = 4;
  const int channels = points.channels();
  const float scale = typicalFrequency(points);
  const Points features = featuresOf(points, scale);
  const Distance distance =
      problem.choice("distance") == "euclidean" ? Distance::kEuclidean : Distance::kCityBlock;
  const Partition partition = co_await bestKMeans(features, distance, count, problem.integer("iterations"),
                                                  kStarts, problem.seed(), problem.team);
  std::vector<Path> paths;
  for (int n = 0; n < count; ++n) {
    Path& path =
        paths.emplace_back(partition.centres.col(n).head(channels).normalized(), RealVector::Zero(channels));
    path.delays.tail(channels - 1) = partition.centres.col(n).tail(channels - 1) / scale;
  }
  co_return paths;
}

/// Each point's misfit to the nearest path.
std::vector<Lane> leastMisfits(const ChosenPoints& points, std::span<const Path> paths) {
  std::vector<Lane> least(points.groups(), splat(1));
  for (const Path& path : paths) {
    const std::vector<Lane> misfit = misfits(points, path);
    for (int g = 0; g < points.groups(); ++g) least[g] = min(least[g], misfit[g]);
  }
  return least;
}

/// Moves each path to the densest spot among the points nearest to it; returns the points' median misfit.
Task<float> settle(const ChosenPoints& points, std::vector<Path>& paths, int steps, Team& team) {
  Array2<Path> moved(static_cast<int>(paths.size()), 1);
  for (int step = 0;; ++step) {
    const std::vector<Lane> least = leastMisfits(points, paths);
    const float spread = quantile(least, points.directions.weights, 0.5F) + 1e-6F;
    if (step == steps) co_return spread;
    const auto move = [&](Range one) {
      const float w = spread * 1;
      std::vector<Lane> weights = misfits(points, paths[one.first]);
      for (int g = 0; g < points.groups(); ++g) {
        weights[g] = weights[g] <= least[g] ? points.directions.weights[g] * affinity(weights[g], w) : Lane{};
      }
      moved[one.first][0] = refitted(points, paths[one.first], weights);
    };
    co_await team.forEach({moved.rows()}, move, moved);
    std::ranges::copy(moved.all(), paths.begin());
  }
}

/// Up to `count` paths, each the one that explains most of what those before it leave. One that adds next to
/// nothing repeats a source, and would split it in two.
std::vector<Path> bestPaths(const ChosenPoints& points, const std::vector<Path>& candidates, int count,
                            float width) {
  const float kLeastGain = 0.08;  // of the mean gain of those chosen
  std::vector<std::vector<Lane>> affinities;
  for (const Path& path : candidates) {
    for (Lane& value : affinities.emplace_back(misfits(points, path))) value = affinity(value, width);
  }
  std::vector<Path> chosen;
  std::vector<Lane> explained(points.groups());
  std::vector<float> gains(candidates.size());
  float total = 0;
  while (chosen.size() < count) {
    for (int k = 0; k < candidates.size(); ++k) {
      Lane gain = {};
      for (int g = 0; g < points.groups(); ++g)
        gain += points.directions.weights[g] * max(affinities[k][g] - explained[g], Lane{});
      gains[k] = sum(gain);
    }
    const auto best = std::ranges::max_element(gains) - gains.begin();
    if (!chosen.empty() && gains[best] <= kLeastGain * total / chosen.size()) break;
    total += gains[best];
    chosen.push_back(candidates[best]);
    for (int g = 0; g < points.groups(); ++g) explained[g] = max(explained[g], affinities[best][g]);
  }
  return chosen;
}

}  // namespace

Task<Learned> learnBauss(const Problem& problem) {
  const int kSpareClusters = 2;  // so that k-means gives none to two sources
  const int channels = problem.mix.rows(), sources = problem.sources, steps = problem.integer("refinement");
  requireFewSubsets(channels, sources);
  Team& team = problem.team;
  const ChosenPoints points =
      strongPoints(stft(problem.mix, problem.framing), problem.number("share"), problem.binHertz());

  team.expect(0.15F);
  std::vector<Path> paths = co_await clusterPaths(problem, points, sources + kSpareClusters);
  team.expect(0.3F, sources * (channels - 1));
  // A delay must be short beside the window to act as a phase.
  const auto maxDelay = static_cast<float>(
      std::min(problem.number("maxDelay") / 1000 * problem.sampleRate, problem.framing.window / 4.0));
  if (maxDelay > 0) {
    for (const Path& path : co_await searchPaths(points, sources, maxDelay, team)) paths.push_back(path);
  }
  team.expect(0.5F, 2 * steps);
  const float spread = co_await settle(points, paths, steps, team);
  paths = bestPaths(points, paths, sources, spread * 4);
  co_await settle(points, paths, steps, team);

  Report report;
  plotPaths(points, paths, sources, report);
  const double powerRatio = problem.has("powerRatio")  ? problem.number("powerRatio")
                            : paths.size() <= channels ? 1
                                                       : 0.8;
  team.expect(kLearningShare);
  co_return Learned{shortestPathFilter(problem.framing, mixingOf(paths, problem.framing), sources,
                                       static_cast<float>(powerRatio)),
                    std::move(report)};
}

}  // namespace unbraid
