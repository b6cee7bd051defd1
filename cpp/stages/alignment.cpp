#include "stages/alignment.h"

#include <algorithm>
#include <numeric>

#include "dsp/assignment.h"
#include "dsp/random.h"
#include "dsp/team.h"

namespace unbraid {
namespace {

/// [group][source], as one bin of `Weights`.
using Profile = std::vector<Lane>;

/// Gives each source's activity zero mean and unit norm, so that inner products are correlations.
void standardise(std::span<Lane> profile, int sources) {
  const auto groups = static_cast<float>(profile.size()) / static_cast<float>(sources);
  for (int n = 0; n < sources; ++n) {
    Lane total = {}, energy = {};
    for (int i = n; i < profile.size(); i += sources) total += profile[i];
    const float mean = sum(total) / (groups * kLanes);
    for (int i = n; i < profile.size(); i += sources) profile[i] -= mean, energy += profile[i] * profile[i];
    const float scale = 1 / std::sqrt(sum(energy) + 1e-12F);
    for (int i = n; i < profile.size(); i += sources) profile[i] *= scale;
  }
}

class Aligner {
 public:
  explicit Aligner(const Weights& activity)
      : order(activity.bins(), activity.layers()), profiles_(activity), sources_(activity.layers()) {
    for (int f = 0; f < profiles_.bins(); ++f) {
      standardise(profiles_[f], sources_);
      std::iota(order[f].begin(), order[f].end(), 0);
    }
  }

  [[nodiscard]] Profile empty() const { return Profile(profiles_.columns()); }

  void add(Range band, Profile& total) const {
    for (int f = std::max(band.first, 0); f < std::min(band.last, profiles_.bins()); ++f) {
      for (int n = 0; n < sources_; ++n) {
        const Lane* from = profiles_.at(f) + order[f][n];
        for (int i = 0; i < total.size(); i += sources_) total[i + n] += from[i];
      }
    }
  }

  [[nodiscard]] Profile centroid(Range band) const {
    Profile total = empty();
    add(band, total);
    return total;
  }

  /// Orders each bin of the band to match the target; returns the total correlation.
  float match(Range band, Profile target) {
    standardise(target, sources_);
    Eigen::MatrixXf correlation(sources_, sources_);
    float total = 0;
    for (int f = band.first; f < band.last; ++f) {
      for (int n = 0; n < sources_; ++n) {
        for (int k = 0; k < sources_; ++k) {
          const Lane* own = profiles_.at(f) + k;
          Lane product = {};
          for (int i = 0; i < target.size(); i += sources_) product += target[i + n] * own[i];
          correlation(n, k) = sum(product);
        }
      }
      std::ranges::copy(bestAssignment(correlation), order[f].begin());
      for (int n = 0; n < sources_; ++n) total += correlation(n, order[f][n]);
    }
    return total;
  }

  Permutations order;

 private:
  Weights profiles_;
  int sources_;
};

void settleCore(Aligner& aligner, Range core, std::uint32_t seed) {
  constexpr int kStarts = 8, kSweeps = 6;
  Random random(seed);
  Profile best;
  float bestScore = 0;
  for (int start = 0; start < kStarts; ++start) {
    const int bin = core.first + random.below(core.size());
    float score = aligner.match(core, aligner.centroid({bin, bin + 1}));
    for (int sweep = 0; sweep < kSweeps; ++sweep) score = aligner.match(core, aligner.centroid(core));
    if (best.empty() || score > bestScore) bestScore = score, best = aligner.centroid(core);
  }
  aligner.match(core, best);
}

}  // namespace

Permutations alignByGrowing(const Weights& activity, double binHertz, std::uint32_t seed) {
  const int bins = activity.bins();
  Aligner aligner(activity);
  const int top = std::clamp(static_cast<int>(2400 / binHertz), 2, bins);
  Range done{top / 3, top};
  settleCore(aligner, done, seed);

  while (done.first > 0) {
    const Range next{std::max(done.first - std::max(top / 50, 1), 0), done.first};
    aligner.match(next, aligner.centroid({done.first, std::min(2 * done.first + top / 8, top)}));
    done.first = next.first;
  }
  while (done.last < bins) {
    const Range next{done.last, std::min(done.last + groupsOf(done.last, 20), bins)};
    aligner.match(next, aligner.centroid({done.last * 2 / 3, done.last}));
    done.last = next.last;
  }

  constexpr int kSweeps = 2, kNeighbours = 4;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (int f = 0; f < bins; ++f) {
      Profile target = aligner.centroid({f - kNeighbours, f});
      aligner.add({f + 1, f + 1 + kNeighbours}, target);
      aligner.add({f / 2 - 1, f / 2 + 2}, target);
      aligner.add({2 * f - 1, 2 * f + 2}, target);
      aligner.match({f, f + 1}, std::move(target));
    }
  }
  return aligner.order;
}

void permute(const Permutations& order, Weights& weights) {
  const int sources = weights.layers();
  for (int f = 0; f < order.rows(); ++f) {
    const Profile before(weights[f].begin(), weights[f].end());
    for (int n = 0; n < sources; ++n) {
      for (int i = 0; i < before.size(); i += sources) weights[f][i + n] = before[i + order[f][n]];
    }
  }
}

void permute(const Permutations& order, BinMatrices& perSource) {
  const BinMatrices before = perSource;
  for (int f = 0; f < order.rows(); ++f) {
    for (int n = 0; n < order.columns(); ++n) perSource(f, n) = before(f, order[f][n]);
  }
}

}  // namespace unbraid
