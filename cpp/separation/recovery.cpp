#include "separation/recovery.h"

#include "dsp/bin_algebra.h"
#include "stages/sparse/sparse_recovery.h"
#include "stages/spatial/capsules.h"
#include "stages/spatial/clustering.h"
#include "stages/spatial/full_rank.h"

namespace unbraid {
namespace {

Images recoverByGains(const Filter& filter, const Signals& mix) {
  constexpr int kBlock = 2048;  // samples: every channel's block stays in cache
  Signals sources(filter.sources, mix.columns());
  for (int first = 0; first < mix.columns(); first += kBlock) {
    const int size = std::min(kBlock, mix.columns() - first);
    for (int n = 0; n < sources.rows(); ++n) {
      for (int m = 0; m < mix.rows(); ++m) {
        Eigen::Map<Eigen::ArrayXf>(&sources[n][first], size) +=
            filter.analysis(0)(n, m).real() * Eigen::Map<const Eigen::ArrayXf>(&mix[m][first], size);
      }
    }
  }
  return imagesOf(std::move(sources), filter.synthesis(0).real());
}

Task<SpectralImages> recoverSpectra(const Filter& filter, Spectrogram x, Team& team) {
  switch (filter.recovery) {
    case Recovery::kMask: {
      Weights masks = co_await posteriorsOf(transformed(filter.analysis, x), filter.covariances, team);
      co_return masked(std::move(x), std::move(masks), filter.sources);
    }
    case Recovery::kWiener:
      co_return co_await recoverByWiener(filter, transformed(filter.analysis, std::move(x)), team);
    case Recovery::kShortestPath:
      co_return projectedBack(co_await shortestPaths(filter, x, team), filter.synthesis, filter.sources);
    case Recovery::kBinaryMask: {
      Weights masks = binaryMasks(filter, x);
      co_return masked(std::move(x), std::move(masks), filter.sources);
    }
    case Recovery::kCapsules: {
      Weights masks = co_await capsuleMasks(transformed(filter.analysis, x), filter.covariances,
                                            static_cast<int>(filter.parameters[0]), team);
      co_return masked(std::move(x), std::move(masks), filter.sources);
    }
    default:
      co_return projectedBack(transformed(filter.analysis, std::move(x)), filter.synthesis, filter.sources);
  }
}

}  // namespace

Task<Images> recover(const Filter& filter, const Signals& mix, Team& team) {
  if (filter.recovery == Recovery::kGains) co_return recoverByGains(filter, mix);
  const Images images =
      imagesOf(co_await recoverSpectra(filter, stft(mix, filter.framing), team), filter.framing);
  co_return filter.owners.empty() ? images : grouped(images, filter.owners);
}

}  // namespace unbraid
