#include "stages/survey/census.h"

#include <numeric>

#include "dsp/bin_algebra.h"
#include "dsp/quantile.h"
#include "stages/spatial/bin_mixture.h"
#include "stages/survey/anchors.h"

namespace unbraid {
namespace {

constexpr int kMostDimensions = 4;  // the strongest in each bin
constexpr int kBinsPerPiece = 16;
constexpr float kLoading = 1e-2F;

/// From 0 to 1: points that rise well above the bin's background show a source's direction best. Echoes blur
/// it, and a held note only repeats itself.
Weights trustIn(const Weights& power) {
  Weights trust(power.bins(), power.frames(), 1);
  for (int f = 0; f < power.bins(); ++f) {
    const float background = 4 * quantile(framesOf(power, f), 0.3F) + 1e-9F;
    Lane last = splat(power.at(f)[0][0]);
    for (int g = 0; g < power.groups(); ++g) {
      const Lane now = power.at(f)[g] + 1e-15F, before = earlier(last, now);
      trust.at(f)[g] =
          now * now / (now * now + background * background) * max(now - before, Lane{}) / (now + before);
      last = now;
    }
  }
  return trust;
}

template <class S>
class SharedPriorMixture {
 public:
  SharedPriorMixture(S m, const Snapshot& snapshot, const Weights& trust, Weights priors)
      : m_(m), snapshot_(snapshot), trust_(trust), priors_(std::move(priors)), bins_(snapshot.band.size()) {}

  /// Returns the log likelihood, summed over trusted points.
  Task<float> fit(int steps, Team& team) {
    const Pieces pieces{snapshot_.band.size(), kBinsPerPiece};
    const int size = priors_.columns();
    Array2<Lane> sums;  // [piece]: posteriors, then the likelihood, then its change without each class
    for (int step = 1; step <= steps; ++step) {
      sums = {pieces.pieces(), size + 1 + priors_.layers()};
      const auto work = [&](Range piece) {
        const Range bins = pieces[piece.first];
        for (int b = bins.first; b < bins.last; ++b) update(b, sums[piece.first], step == steps);
      };
      co_await team.forEach({sums.rows()}, work, sums);
      for (int piece = 1; piece < sums.rows(); ++piece) {
        for (int i = 0; i < sums.columns(); ++i) sums[0][i] += sums[piece][i];
      }
      setPriors(sums[0]);
    }
    const auto without = sums[0].subspan(size + 1);
    leastUseful_ = static_cast<int>(std::ranges::max_element(without, {}, [](Lane x) { return sum(x); }) -
                                    without.begin());
    co_return sum(sums[0][size]);
  }

  void dropLeastUseful() {
    const int classes = priors_.layers();
    for (std::optional<Bin>& bin : bins_) {
      if (!bin) continue;
      bin->mixture.remove(leastUseful_);
      removeLayer(bin->posteriors, classes, leastUseful_);
    }
    std::vector<Lane> kept(priors_[0].begin(), priors_[0].end());
    removeLayer(kept, classes, leastUseful_);
    priors_ = Weights(1, priors_.frames(), classes - 1);
    setPriors(kept);
  }

  [[nodiscard]] const Weights& priors() const { return priors_; }

 private:
  struct Bin {
    BinMixture<S> mixture;
    std::vector<Lane> posteriors;  // times trust
  };

  void update(int b, std::span<Lane> sums, bool measure) {
    const int classes = priors_.layers(), groups = priors_.groups(), f = snapshot_.band.first + b;
    const Lane *trust = trust_.at(f), *priors = priors_.at(0);
    std::optional<Bin>& bin = bins_[b];
    if (!bin) {
      bin = Bin{BinMixture(m_, priors_.frames(), classes, kLoading), {priors, priors + priors_.columns()}};
      bin->mixture.observe(snapshot_.white.x, f);
      for (int i = 0; i < priors_.columns(); ++i) bin->posteriors[i] *= trust[i / classes];
    }
    Lane *posteriors = bin->posteriors.data(), *totals = &sums[priors_.columns()];
    std::vector<Lane> evidence(groups);
    bin->mixture.fitShapes(posteriors);
    bin->mixture.assign(priors, posteriors, evidence.data());
    for (int g = 0, i = 0; g < groups; ++g) {
      if (measure) totals[0] += trust[g] * log(evidence[g]);
      for (int n = 0; n < classes; ++n, ++i) {
        if (measure) totals[1 + n] += trust[g] * log((1.00001F - posteriors[i]) / (1.00001F - priors[i]));
        sums[i] += posteriors[i] *= trust[g];
      }
    }
  }

  void setPriors(std::span<const Lane> shares) {
    for (int i = 0; i < priors_.columns(); ++i) priors_[0][i] = shares[i] + 1e-3F;
    normalise(priors_);
  }

  S m_;
  const Snapshot& snapshot_;
  const Weights& trust_;
  Weights priors_;
  std::vector<std::optional<Bin>> bins_;  // only this member's
  int leastUseful_ = 0;
};

/// A lone source in a room also falls into two classes: its onsets and their echoes. This is how much more
/// one of two classes than the other lies where the trust is, from 0 to 1.
float lopsidedness(const Weights& twoClasses, const Weights& trust, Range band) {
  Eigen::ArrayXf share(trust.frames()), trusted = Eigen::ArrayXf::Zero(trust.frames());
  for (int t = 0; t < trust.frames(); ++t) share[t] = twoClasses.at(0, t / kLanes)[0][t % kLanes];
  for (int f = band.first; f < band.last; ++f)
    trusted += Eigen::ArrayXf::Map(framesOf(trust, f).data(), trust.frames());
  share -= (share * trusted).sum() / (trusted.sum() + 1e-12F);
  const Eigen::ArrayXf level = trusted - trusted.square().sum() / (trusted.sum() + 1e-12F);
  return std::abs((trusted * share * level).sum()) /
         std::sqrt((trusted * share.square()).sum() * (trusted * level.square()).sum() + 1e-20F);
}

template <class S>
Task<Count> survey(S m, const Snapshot& snapshot, std::uint32_t seed, Team& team) {
  const int microphones = snapshot.x.layers();
  const int most = std::clamp(microphones + 3, 9, kMaxSources);  // a talker at each microphone, and spares
  const Weights trust = trustIn(snapshot.power);
  SharedPriorMixture mixture(m, snapshot, trust, priorsFromAnchors(snapshot, trust, m, most, seed));
  std::array<float, kMaxSources + 1> likelihood{};  // per bin, by number of classes
  float lopsided = 0;
  for (int classes = most; classes >= 1; --classes) {
    if (classes < most) mixture.dropLeastUseful();
    const int steps = classes == most ? 6 : (classes > 6 ? 3 : 5);  // more where most counts are decided
    likelihood[classes] = co_await mixture.fit(steps, team) / snapshot.band.size();
    if (classes == 2) lopsided = lopsidedness(mixture.priors(), trust, snapshot.band);
  }

  // A spare class gains by fitting its parameters to chance and to what the model misses. That grows with the
  // amount of sound, shows in the last classes, and takes in a share of the last real gain. The constants
  // come from a thousand measured and simulated scenes, with a missed source as bad as three split ones.
  const auto gain = [&](int k) { return likelihood[k] - likelihood[k - 1]; };
  const auto trusted = floatsIn(trust.slice(snapshot.band.first, snapshot.band.last));
  const float amount =
      std::reduce(trusted.begin(), trusted.end()) / snapshot.band.size() / 50;  // 1 in 10 s of speech
  const float freedom = std::pow(m * m - 1.F, 0.72F) * std::pow(0.11F + 0.89F * amount, 0.9F);
  const float spare = std::clamp((likelihood[most - 1] - likelihood[most - 4]) / 3, 0.F, 3 * freedom);
  const float chance = 1.62F * freedom + 0.13F * spare;
  const auto merit = [&](int k) {
    // Sources beyond the dimensions looked at gain little, yet there are microphones to separate them.
    if (std::min(k, microphones) > kMostDimensions) return gain(k) / (0.85F * freedom + 0.6F * spare);
    return gain(k) / (k == 2 ? chance * (1.65F + 4.3F * lopsided * lopsided) : chance + 0.11F * gain(k - 1));
  };
  int sources = 1;
  while (sources + 1 < most && merit(sources + 1) > 1) ++sources;
  const float margin = std::min(sources > 1 ? merit(sources) : 4, 1 / std::max(merit(sources + 1), 0.25F));
  co_return Count{sources, std::clamp(1 - 0.5F / (margin * margin * margin), 0.F, 1.F)};
}

}  // namespace

Task<Count> takeCensus(const Snapshot& snapshot, std::uint32_t seed, Team& team) {
  if (snapshot.x.layers() == 2) return survey(Size<2>{}, snapshot, seed, team);
  if (snapshot.x.layers() == 3) return survey(Size<3>{}, snapshot, seed, team);
  return survey(Size<kMostDimensions>{}, snapshot, seed, team);
}

}  // namespace unbraid
