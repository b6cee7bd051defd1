#include "stages/source_masks.h"

#include <algorithm>
#include <numeric>

#include "dsp/bin_algebra.h"
#include "stages/clustering.h"

namespace unbraid {
namespace {

/// Clusters overfit in more dimensions than these, and fail to align.
int dimensionsFor(const Spectrogram& x, int classes) {
  return std::min(x.layers(), std::clamp(classes, 2, 3));
}

void addScaled(std::span<const Lane> from, float weight, std::span<Lane> to) {
  for (int i = 0; i < to.size(); ++i) to[i] += weight * from[i];
}

/// Mostly the mean of the bins within `reach`, and a little of the mean of all.
Weights neighbourhoodPriors(const Weights& masks, int bins, int reach) {
  constexpr float kFromAll = 0.2F;
  Weights priors(bins, masks.frames(), masks.layers());
  std::vector<Lane> all(masks.columns(), splat(1e-4F)), top = all;
  for (int f = 0; f < masks.bins(); ++f) {
    addScaled(masks[f], kFromAll / masks.bins(), all);
    if (f >= masks.bins() / 2) addScaled(masks[f], 1.F / groupsOf(masks.bins(), 2), top);
  }
  std::vector<Lane> near(masks.columns());
  for (int f = 0, first = 0, last = 0; f < masks.bins(); ++f) {
    while (last < std::min(f + reach + 1, masks.bins())) addScaled(masks[last++], 1, near);
    while (first < f - reach) addScaled(masks[first++], -1, near);
    std::ranges::copy(all, priors[f].begin());
    addScaled(near, (1 - kFromAll) / static_cast<float>(last - first), priors[f]);
  }
  for (int f = masks.bins(); f < bins; ++f) std::ranges::copy(top, priors[f].begin());
  return priors;
}

/// The bins up to the last band whose level changes over time; above it there is only noise. At least
/// `least`.
int liveBins(const Spectrogram& x, int least) {
  constexpr int kBins = 64;
  constexpr float kLeastVariation = 0.15F;  // variance of the level over its squared mean
  for (int top = x.bins(); top > least; top -= kBins) {
    Lane total = {}, squares = {};
    for (int g = 1; g + 1 < x.groups(); ++g) {  // the ends of a recording are clicks to the transform
      Lane level = {};
      for (int f = std::max(top - kBins, 0); f < top; ++f) level += norm(x.at(f, g)[0]);
      total += level, squares += level * level;
    }
    const auto frames = static_cast<float>(kLanes * (x.groups() - 2));
    if (sum(squares) * frames > (1 + kLeastVariation) * sum(total) * sum(total)) return top;
  }
  return least;
}

}  // namespace

Task<Weights> masksFromScratch(const Spectrogram& x, int bins, int classes, std::uint32_t seed,
                               const Align& align, Team& team) {
  constexpr int kSteps = 20;
  Clusters clusters = co_await cluster(x, dimensionsFor(x, classes),
                                       randomPosteriors(bins, x.frames(), classes, seed), {kSteps}, team);
  permute(align(clusters.posteriors), clusters.posteriors);
  co_return std::move(clusters.posteriors);
}

Weights masksFromImages(const Images& images, int length, Framing framing, int bins) {
  const int sources = static_cast<int>(images.power.rows());
  Signals estimates(sources, length);
  for (int n = 0; n < sources; ++n) {
    int best = 0;
    images.power.row(n).maxCoeff(&best);
    images.render(n, n + 1, best, estimates[n]);
  }
  const Spectrogram spectra = stft(estimates, framing, bins);
  Weights masks(bins, spectra.frames(), spectra.layers());
  std::ranges::transform(spectra.all(), masks.all().begin(), [](ComplexLane z) { return norm(z); });
  normalise(masks);
  return masks;
}

Task<Weights> settleMasks(const Spectrogram& x, Weights masks, double binHertz, Team& team) {
  constexpr int kRounds = 3, kSteps = 2;
  constexpr double kReachHertz = 40;
  const int reach = std::max(1, static_cast<int>(kReachHertz / binHertz)),
            dimensions = dimensionsFor(x, masks.layers());
  for (int round = 1; round <= kRounds; ++round) {
    masks = neighbourhoodPriors(masks, round == kRounds ? x.bins() : masks.bins(), reach);
    masks = (co_await cluster(x, dimensions, std::move(masks), {kSteps, true}, team)).posteriors;
  }
  co_return masks;
}

Task<Weights> extendMasks(const Spectrogram& x, Weights masks, Team& team) {
  constexpr int kSteps = 12;
  const int known = masks.bins(), bins = liveBins(x, known), classes = masks.layers();
  if (bins == known) co_return masks;
  Weights all = neighbourhoodPriors(masks, bins, 0);
  std::ranges::copy(masks.all(), all.all().begin());
  all = (co_await cluster(x, dimensionsFor(x, classes), std::move(all), {kSteps, false, known}, team))
            .posteriors;
  permute(alignUpwards(all, known), all);
  co_return all;
}

void putQuietestLast(const Spectrogram& x, Weights& masks) {
  const int classes = masks.layers();
  std::vector<float> shares(classes, 1e-9F), powers(classes);
  for (int f = 0; f < masks.bins(); ++f) {
    for (int g = 0; g < x.groups(); ++g) {
      for (int n = 0; n < classes; ++n) {
        shares[n] += sum(masks.at(f, g)[n]);
        powers[n] += sum(masks.at(f, g)[n] * norm(x.at(f, g)[0]));
      }
    }
  }
  std::ranges::transform(powers, shares, powers.begin(), std::divides());
  const auto quietest = std::ranges::min_element(powers) - powers.begin();
  for (std::size_t i = 0; i < masks.all().size(); i += classes)
    std::swap(masks.all()[i + quietest], masks.all()[i + classes - 1]);
}

}  // namespace unbraid
