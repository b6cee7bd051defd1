#include "stages/images.h"

#include <algorithm>
#include <memory>

namespace unbraid {
namespace {

Eigen::Map<Eigen::ArrayXf> arrayOf(std::span<float> samples) {
  return {samples.data(), static_cast<Eigen::Index>(samples.size())};
}

void addImage(const SpectralImages& spectra, int bin, int source, int microphone,
              std::span<ComplexLane> image) {
  const int components = spectra.components.layers(), sources = spectra.weights.layers();
  for (int k = 0; k < components; ++k) {
    const Complex gain = spectra.mixing(bin, source)(microphone, k);
    if (gain == Complex()) continue;
    const ComplexLane gains = splat(gain);
    const ComplexLane* y = spectra.components.at(bin) + k;
    if (spectra.weights.empty()) {
      for (int g = 0; g < image.size(); ++g) image[g] += gains * y[g * components];
    } else {
      const Lane* weight = spectra.weights.at(bin) + source;
      for (int g = 0; g < image.size(); ++g) image[g] += gains * y[g * components] * weight[g * sources];
    }
  }
}

Eigen::MatrixXf imagePowers(const SpectralImages& spectra) {
  constexpr int kBinStride = 3;  // a partial spreads over four bins, so none is missed
  Eigen::MatrixXf power = Eigen::MatrixXf::Zero(spectra.mixing.count(), spectra.mixing.height());
  std::vector<ComplexLane> image(spectra.components.groups());
  for (int f = 1; f < spectra.components.bins(); f += kBinStride) {
    for (int n = 0; n < power.rows(); ++n) {
      for (int m = 0; m < power.cols(); ++m) {
        std::ranges::fill(image, ComplexLane{});
        addImage(spectra, f, n, m, image);
        Lane energy = {};
        for (const ComplexLane& point : image) energy += norm(point);
        power(n, m) += sum(energy);
      }
    }
  }
  return power;
}

}  // namespace

SpectralImages masked(Spectrogram mix, Weights masks, int sources) {
  BinMatrices identities(mix.bins(), sources, mix.layers(), mix.layers());
  for (int f = 0; f < mix.bins(); ++f) {
    for (int n = 0; n < sources; ++n) identities(f, n).setIdentity();
  }
  return {std::move(mix), std::move(masks), std::move(identities)};
}

Images imagesOf(SpectralImages spectra, Framing framing) {
  const auto held = std::make_shared<const SpectralImages>(std::move(spectra));
  return {imagePowers(*held), [held, framing](int first, int last, int microphone, std::span<float> samples) {
            Spectrogram image(held->components.bins(), held->components.frames(), 1);
            for (int f = 0; f < image.bins(); ++f) {
              for (int n = first; n < last; ++n) addImage(*held, f, n, microphone, image[f]);
            }
            istft(image, 0, framing, samples);
          }};
}

Images sumOf(const Images& a, const Images& b) {
  return {a.power + b.power, [a, b](int first, int last, int microphone, std::span<float> samples) {
            std::vector<float> other(samples.size());
            a.render(first, last, microphone, samples);
            b.render(first, last, microphone, other);
            arrayOf(samples) += arrayOf(other);
          }};
}

Images imagesOf(Signals sources, const Eigen::MatrixXf& mixing) {
  const auto held = std::make_shared<Signals>(std::move(sources));
  Eigen::MatrixXf power = mixing.transpose().cwiseAbs2();
  for (int n = 0; n < power.rows(); ++n) power.row(n) *= arrayOf((*held)[n]).square().sum();
  return {power, [held, mixing](int first, int last, int microphone, std::span<float> samples) {
            arrayOf(samples).setZero();
            for (int n = first; n < last; ++n)
              arrayOf(samples) += mixing(microphone, n) * arrayOf((*held)[n]);
          }};
}

}  // namespace unbraid
