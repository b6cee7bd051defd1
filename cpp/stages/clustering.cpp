#include "stages/clustering.h"

#include "dsp/hermitian.h"
#include "dsp/random.h"
#include "stages/filter.h"

namespace unbraid {
namespace {

constexpr float kLoading = 1e-5F;  // of a shape's trace: keeps it invertible in single precision

/// The mixture model of one bin at a time.
template <class S>
class BinMixture {
 public:
  BinMixture(S m, int groups, int classes)
      : m_(m),
        classes_(classes),
        directions_(groups, Hermitian<S>(m)),
        closeness_(static_cast<std::size_t>(groups) * classes),
        shapes_(classes, Hermitian<S>(m)) {}

  void observe(const Spectrogram& x, int bin) {
    for (int g = 0; g < x.groups(); ++g) {
      const auto outer = Hermitian<S>::outer(m_, x.at(bin, g));
      directions_[g] = Hermitian<S>::zero(m_);
      directions_[g].addScaled(1.F / (outer.trace() + 1e-20F), outer);
    }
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
  void assign(const Lane* priors, Lane* posteriors) {
    for (int n = 0; n < classes_; ++n) {
      Hermitian<S> inverse = shapes_[n];
      for (int k = 0; k < m_ * m_; ++k) inverse.packed[k] *= static_cast<float>(m_);
      const float volume = std::pow(std::max(inverse.invert(splat(kLoading))[0], 1e-36F), 1.F / m_);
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
      const Lane scale = 1.F / total;
      const LaneMask real = directions_[g].trace() > 0;
      for (int n = 0; n < classes_; ++n)
        posteriors[n] = real ? posteriors[n] * scale + 1e-9F : splat(1.F / classes_);
    }
  }

 private:
  void setShape(int n, const Hermitian<S>& scatter) {
    shapes_[n] = Hermitian<S>::zero(m_);
    shapes_[n].addScaled(1.F / (scatter.trace() + 1e-30F), scatter);
    for (int i = 0; i < m_; ++i) shapes_[n].diagonal(i) += kLoading;
  }

  S m_;
  int classes_;
  std::vector<Hermitian<S>> directions_;  // [group]: z zᴴ, with z of unit norm
  std::vector<Lane> closeness_;           // [group][class]: 1 / (zᴴ B⁻¹ z), with B of unit determinant
  std::vector<Hermitian<S>> shapes_;
  std::array<float, kMaxSources> shares_{};
};

}  // namespace

Weights randomPosteriors(const Spectrogram& x, int classes, std::uint32_t seed) {
  Random random(seed);
  std::vector<Lane> pool(4093);  // a prime, so that no two bins start alike
  for (Lane& draw : pool) draw = Lane{random.uniform(), random.uniform(), random.uniform(), random.uniform()};
  Weights posteriors(x.bins(), x.frames(), classes);
  std::size_t next = 0;
  for (Lane& posterior : posteriors.all()) {
    const Lane draw = pool[next++ % pool.size()];
    posterior = draw * draw * draw * draw;
  }
  return posteriors;
}

Task<Clusters> cluster(const Spectrogram& x, int dimensions, Weights posteriors, int steps, bool guided,
                       Team& team) {
  const int classes = posteriors.layers();
  BinMatrices shapes(posteriors.bins(), classes, dimensions, dimensions);
  const auto fitBand = [&](Range band) {
    withSize<4>(dimensions, [&](auto m) {
      BinMixture mixture(m, x.groups(), classes);
      std::vector<Lane> priors;
      for (int f = band.first; f < band.last; ++f) {
        if (guided) priors.assign(posteriors[f].begin(), posteriors[f].end());
        mixture.observe(x, f);
        for (int step = 0; step < steps; ++step) {
          mixture.fitShapes(posteriors.at(f));
          mixture.assign(guided ? priors.data() : nullptr, posteriors.at(f));
        }
        for (int n = 0; n < classes; ++n) shapes(f, n) = mixture.shape(n);
      }
    });
  };
  co_await team.forEach({posteriors.bins(), kBandBins}, fitBand, posteriors, shapes);
  co_return Clusters{std::move(posteriors), std::move(shapes)};
}

Task<Weights> posteriorsOf(const Spectrogram& x, const BinMatrices& shapes, Team& team) {
  Weights posteriors(shapes.bins(), x.frames(), shapes.count());
  const auto assignBand = [&](Range band) {
    withSize<4>(shapes.height(), [&](auto m) {
      BinMixture mixture(m, x.groups(), shapes.count());
      for (int f = band.first; f < band.last; ++f) {
        mixture.observe(x, f);
        for (int n = 0; n < shapes.count(); ++n) mixture.setShape(n, shapes(f, n));
        mixture.assign(nullptr, posteriors.at(f));
      }
    });
  };
  co_await team.forEach({shapes.bins(), kBandBins}, assignBand, posteriors);
  co_return posteriors;
}

}  // namespace unbraid
