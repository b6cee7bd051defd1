#pragma once

#include <algorithm>
#include <vector>

#include "dsp/hermitian.h"
#include "dsp/stft.h"

namespace unbraid {

/// Drops layer `n` from values laid out as [group][layer].
inline void removeLayer(std::vector<Lane>& values, int layers, int n) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % layers != n) values[kept++] = values[i];
  }
  values.resize(kept);
}

/// A mixture of complex angular central Gaussians over the directions of one bin's points.
template <class S>
class BinMixture {
 public:
  /// `loading` is added to every shape, as a share of its trace.
  BinMixture(S m, int groups, int classes, float loading)
      : m_(m),
        loading_(loading),
        classes_(classes),
        directions_(groups, Hermitian<S>(m)),
        closeness_(static_cast<std::size_t>(groups) * classes),
        shapes_(classes, Hermitian<S>(m)) {}

  void observe(const Spectrogram& x, int bin) {
    for (int g = 0; g < x.groups(); ++g) directions_[g] = Hermitian<S>::direction(m_, x.at(bin, g));
    std::ranges::fill(closeness_, splat(1));
    shares_.fill(1);
  }

  void setShape(int n, const Matrix& shape) { setShape(n, Hermitian<S>::from(m_, shape)); }
  [[nodiscard]] Matrix shape(int n) const { return shapes_[n].total() / kLanes; }

  /// B = Σ γ z zᴴ / (zᴴ B⁻¹ z)
  void fitShapes(const Lane* posteriors) {
    for (int n = 0; n < classes_; ++n) {
      auto scatter = Hermitian<S>::zero(m_);
      Lane share = {};
      for (int g = 0, i = n; g < directions_.size(); ++g, i += classes_) {
        scatter.addScaled(posteriors[i] * closeness_[i], directions_[g]);
        share += posteriors[i];
      }
      for (int k = 0; k < m_ * m_; ++k) scatter.packed[k] = splat(sum(scatter.packed[k]));
      setShape(n, scatter);
      shares_[n] = sum(share) + 1e-3F;
    }
  }

  /// γ ∝ prior / (det B · (zᴴ B⁻¹ z)^m). Without `priors`, each class's share of the bin.
  void assign(const Lane* priors, Lane* posteriors, Lane* evidence = nullptr) {
    for (int n = 0; n < classes_; ++n) {
      Hermitian<S> inverse = shapes_[n];
      for (int k = 0; k < m_ * m_; ++k) inverse.packed[k] *= static_cast<float>(m_);
      const float volume = std::pow(std::max(inverse.invert(splat(loading_))[0], 1e-36F), 1.F / m_);
      inverse = inverse.doubled();
      for (int g = 0, i = n; g < directions_.size(); ++g, i += classes_) {
        // Padding has no direction; the floor is the least that a real point can reach.
        const Lane closeness = closeness_[i] =
            1.F / max(volume * inverse.dot(directions_[g]), splat(volume / m_));
        Lane density = closeness;
        for (int k = 1; k < m_; ++k) density *= closeness;
        posteriors[i] =
            min(density, splat(1e30F)) * (priors != nullptr ? priors[i] : splat(shares_[n])) + 1e-25F;
      }
    }
    for (int g = 0; g < directions_.size(); ++g, posteriors += classes_) {
      Lane total = posteriors[0];
      for (int n = 1; n < classes_; ++n) total += posteriors[n];
      if (evidence != nullptr) evidence[g] = total;
      const Lane scale = 1.F / total;
      const LaneMask real = directions_[g].trace() > 0;
      for (int n = 0; n < classes_; ++n)
        posteriors[n] = real ? posteriors[n] * scale + 1e-9F : splat(1.F / classes_);
    }
  }

  void remove(int n) {
    removeLayer(closeness_, classes_, n);
    shapes_.erase(shapes_.begin() + n);
    --classes_;
  }

 private:
  void setShape(int n, const Hermitian<S>& scatter) {
    shapes_[n] = Hermitian<S>::zero(m_);
    shapes_[n].addScaled(1.F / (scatter.trace() + 1e-30F), scatter);
    for (int i = 0; i < m_; ++i) shapes_[n].diagonal(i) += loading_;
  }

  S m_;
  float loading_;
  int classes_;
  std::vector<Hermitian<S>> directions_;  // [group]: z zᴴ, with z of unit norm
  std::vector<Lane> closeness_;           // [group][class]: 1 / (zᴴ B⁻¹ z), with B of unit determinant
  std::vector<Hermitian<S>> shapes_;
  std::array<float, kMaxSources> shares_{};
};

}  // namespace unbraid
