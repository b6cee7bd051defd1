#include "stages/full_rank.h"

#include "dsp/bin_algebra.h"
#include "dsp/hermitian.h"
#include "stages/clustering.h"

namespace unbraid {
namespace {

constexpr float kLoading = 1e-5F;  // of a point's modelled power: bounds the condition number of Σ
constexpr float kLeastVariance = 1e-7F;

template <class S>
std::vector<Hermitian<S>> covariancesIn(S m, const BinMatrices& covariances, int bin) {
  std::vector<Hermitian<S>> r;
  r.reserve(covariances.count());
  for (int n = 0; n < covariances.count(); ++n) r.push_back(Hermitian<S>::from(m, covariances(bin, n)));
  return r;
}

/// Σ⁻¹
template <class S>
UNBRAID_INLINE Hermitian<S> precision(S m, const std::vector<Hermitian<S>>& r, const Lane* v) {
  auto sigma = Hermitian<S>::zero(m);
  for (int n = 0; n < r.size(); ++n) sigma.addScaled(v[n], r[n]);
  const Lane floor = kLoading * sigma.trace() + 1e-12F;
  for (int i = 0; i < m; ++i) sigma.diagonal(i) += floor;
  sigma.invert(floor);
  return sigma;
}

/// to = S from, with S a [¼ ½ ¼] blur in time and in frequency that repeats the edges.
void blur(const Weights& from, Weights& to) {
  const int layers = from.layers(), size = from.columns();
  for (int f = 0; f < from.bins(); ++f) {
    const Lane* below = from.at(std::max(f - 1, 0));
    const Lane* here = from.at(f);
    const Lane* above = from.at(std::min(f + 1, from.bins() - 1));
    const auto column = [&](int i) { return (below[i] + above[i] + here[i] + here[i]) * (1.F / 16); };
    Lane* out = to.at(f);
    for (int n = 0; n < layers; ++n) {
      Lane now = column(n), before = splat(now[0]);
      for (int i = n; i < size; i += layers) {
        const Lane after = i + layers < size ? column(i + layers) : splat(now[3]);
        out[i] = __builtin_shufflevector(before, now, 3, 4, 5, 6) + now + now +
                 __builtin_shufflevector(now, after, 1, 2, 3, 4);
        before = now, now = after;
      }
    }
  }
}

/// One bin's a = yᴴ R y and b = tr(Σ⁻¹ R), with y = Σ⁻¹ x; if `adapt`, also one EM step on its R.
template <class S>
void observe(S m, const Spectrogram& x, int bin, BinMatrices& covariances, const Lane* v, Lane* a, Lane* b,
             bool adapt, std::vector<Hermitian<S>>& gradients) {
  const int classes = covariances.count();
  const std::vector<Hermitian<S>> r = covariancesIn(m, covariances, bin);
  std::vector<Hermitian<S>> doubled = r;
  for (Hermitian<S>& each : doubled) each = each.doubled();
  for (int g = 0; g < x.groups(); ++g) {
    const Hermitian<S> inverse = precision(m, r, v + g * classes);
    LaneVector<S> y;
    inverse.multiply(x.at(bin, g), y.data());
    const auto outer = Hermitian<S>::outer(m, y.data());
    for (int n = 0; n < classes; ++n) {
      a[g * classes + n] = doubled[n].dot(outer);
      b[g * classes + n] = doubled[n].dot(inverse);
    }
    for (int k = 0; k < m * m; ++k) gradients[g].packed[k] = outer.packed[k] - inverse.packed[k];
  }
  if (!adapt) return;
  for (int n = 0; n < classes; ++n) {
    auto gradient = Hermitian<S>::zero(m);
    for (int g = 0; g < x.groups(); ++g) gradient.addScaled(v[g * classes + n], gradients[g]);
    // To first order this is R += R · mean(v (y yᴴ − Σ⁻¹)) · R, and it keeps R positive.
    const Matrix step = product(covariances(bin, n), gradient.total()) / (2.F * kLanes * x.groups());
    covariances(bin, n) = congruence(Matrix::Identity(m, m) + step, covariances(bin, n));
  }
}

template <class S>
void refineBand(S m, const Spectrogram& x, Range band, FullRankModel& model, int steps, bool adapt) {
  Weights h(band.size(), x.frames(), model.variances.layers()), v = h, a = h, b = h, smooth = h;
  const std::span<Lane> variances = model.variances.slice(band.first, band.last);
  std::ranges::copy(variances, h.all().begin());
  std::vector<Hermitian<S>> gradients(x.groups(), Hermitian<S>(m));
  for (int step = 0; step < steps; ++step) {
    blur(h, v);
    for (int f = 0; f < band.size(); ++f) {
      observe(m, x, band.first + f, model.covariances, v.at(f), a.at(f), b.at(f), adapt, gradients);
    }
    blur(a, smooth);
    blur(b, v);
    for (int i = 0; i < variances.size(); ++i) {
      const Lane ratio = max(smooth.all()[i], Lane{}) / max(v.all()[i], splat(1e-20F));
      h.all()[i] = max(h.all()[i] * sqrt(ratio), splat(kLeastVariance));
    }
  }
  blur(h, v);
  std::ranges::copy(v.all(), variances.begin());
}

void weighByPower(const Spectrogram& x, Weights& masks) {
  for (int f = 0; f < x.bins(); ++f) {
    for (int g = 0; g < x.groups(); ++g) {
      Lane power = {};
      for (int m = 0; m < x.layers(); ++m) power += norm(x.at(f, g)[m]);
      for (int n = 0; n < masks.layers(); ++n) masks.at(f, g)[n] = masks.at(f, g)[n] * power + kLeastVariance;
    }
  }
}

Matrix unitTrace(Matrix r) {
  r.diagonal().array() += kLoading * r.trace().real() + 1e-20F;
  return r / r.trace().real();
}

}  // namespace

FullRankModel modelFromMasks(const Spectrogram& x, Weights masks) {
  BinMatrices covariances(x.bins(), masks.layers(), x.layers(), x.layers());
  for (int f = 0; f < x.bins(); ++f) {
    for (int n = 0; n < masks.layers(); ++n) covariances(f, n) = unitTrace(covariance(x, f, &masks, n));
  }
  weighByPower(x, masks);
  return {std::move(covariances), std::move(masks)};
}

Task<> refine(const Spectrogram& x, FullRankModel& model, int steps, bool adapt, Team& team) {
  const auto work = [&](Range band) {
    withSize(x.layers(), [&](auto m) { refineBand(m, x, band, model, steps, adapt); });
  };
  co_await team.forEach({x.bins(), kBandBins}, work, model.covariances, model.variances);
}

SpectralImages wienerImages(Spectrogram x, FullRankModel model, const BinMatrices& synthesis, int sources) {
  BinMatrices mixing(x.bins(), sources, synthesis.height(), x.layers());
  for (int f = 0; f < x.bins(); ++f) {
    withSize<4>(x.layers(), [&]<class S>(S m) {
      const std::vector<Hermitian<S>> r = covariancesIn(m, model.covariances, f);
      for (int g = 0; g < x.groups(); ++g) {
        LaneVector<S> y;
        precision(m, r, model.variances.at(f, g)).multiply(x.at(f, g), y.data());
        std::copy_n(y.begin(), int{m}, x.at(f, g));
      }
    });
    for (int n = 0; n < sources; ++n) mixing(f, n) = product(synthesis(f), model.covariances(f, n));
  }
  return {std::move(x), std::move(model.variances), std::move(mixing)};
}

Task<SpectralImages> recoverByWiener(const Filter& filter, Spectrogram x, Team& team) {
  constexpr int kSteps = 4;
  FullRankModel model{filter.covariances, co_await posteriorsOf(x, filter.covariances, team)};
  weighByPower(x, model.variances);
  co_await refine(x, model, kSteps, false, team);
  co_return wienerImages(std::move(x), std::move(model), filter.synthesis, filter.sources);
}

}  // namespace unbraid
