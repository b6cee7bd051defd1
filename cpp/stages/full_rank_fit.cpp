// The inner loop of the full-rank model.
#include <numeric>

#include "dsp/bin_algebra.h"
#include "dsp/hermitian.h"
#include "stages/full_rank.h"

namespace unbraid {
namespace {

constexpr float kLoading = 1e-5F;  // of a point's modelled power: bounds the condition number of Σ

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

/// R ← G R Gᴴ with G = I + ½(B⁻¹A − I), for the four classes in the lanes. A and B are the two sides of
/// the likelihood's gradient, so this climbs it, keeps R positive, and unlike EM does not stall as R nears
/// rank one.
template <class S>
void climb(S m, Hermitian<S>& r, const Hermitian<S>& a, Hermitian<S> b, float loading) {
  constexpr float kPace = 0.5F;
  const Lane floor = kLoading * b.trace() + 1e-20F;
  for (int i = 0; i < m; ++i) b.diagonal(i) += floor;
  b.invert(floor);
  std::array<LaneVector<S>, S::kCapacity> g, rg;  // the columns of Gᴴ, and of R Gᴴ
  Lane stretch = {};
  for (int j = 0; j < m; ++j) {
    LaneVector<S> column;
    for (int i = 0; i < m; ++i) column[i] = b.entry(i, j);
    a.multiply(column.data(), g[j].data());
    stretch += g[j][j].re;
  }
  // The overall scale is the variances' business.
  const Lane scale = kPace * m / max(stretch, splat(1e-6F));
  for (int j = 0; j < m; ++j) {
    for (int i = 0; i < m; ++i) g[j][i] = g[j][i] * scale;
    g[j][j].re += 1 - kPace;
    r.multiply(g[j].data(), rg[j].data());
  }
  const Lane before = r.trace();
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j <= i; ++j) {
      ComplexLane entry = {};
      for (int k = 0; k < m; ++k) entry += timesConj(rg[j][k], g[i][k]);
      r.setLower(i, j, entry);
      if (i == j) r.diagonal(i) = entry.re;
    }
  }
  const Lane restore = before / (r.trace() + 1e-20F);
  for (int k = 0; k < m * m; ++k) r.packed[k] *= restore;
  for (int i = 0; i < m; ++i) r.diagonal(i) += loading * before;
}

/// One band of bins, fitted on its own while it is in cache. The variances are v = blur(h).
template <class S>
class BandFit {
 public:
  BandFit(S m, const Spectrogram& x, Range band, FullRankModel& model)
      : m_(m),
        x_(x),
        band_(band),
        model_(model),
        h_(band.size(), x.frames(), model.variances.layers()),
        v_(h_),
        a_(h_),
        b_(h_),
        outers_(x.groups(), Hermitian<S>(m)),
        inverses_(outers_) {}

  void run(int steps, bool adapt) {
    const std::span<Lane> variances = model_.variances.slice(band_.first, band_.last);
    std::ranges::copy(variances, h_.all().begin());
    for (int step = 0; step < steps; ++step) {
      blur(h_, v_);
      for (int f = 0; f < band_.size(); ++f) {
        const std::vector<Hermitian<S>> r = covariancesIn(m_, model_.covariances, band_.first + f);
        observe(f, r);
        for (int first = 0; adapt && first < r.size(); first += kLanes) adaptCovariances(f, r, first);
      }
      adaptVariances();
    }
    // Smoother variances than the likelihood wants leave fewer artefacts.
    blur(h_, v_);
    blur(v_, h_);
    std::ranges::copy(h_.all(), variances.begin());
  }

 private:
  /// a = yᴴ R y and b = tr(Σ⁻¹ R), with y = Σ⁻¹ x
  void observe(int f, const std::vector<Hermitian<S>>& r) {
    const S m = m_;
    const int classes = static_cast<int>(r.size());
    std::vector<Hermitian<S>> doubled = r;
    for (Hermitian<S>& each : doubled) each = each.doubled();
    const ComplexLane* x = x_.at(band_.first + f);
    const Lane* v = v_.at(f);
    const int stride = x_.layers();
    Lane *a = a_.at(f), *b = b_.at(f);
    Hermitian<S>*outers = outers_.data(), *inverses = inverses_.data();
    for (int g = x_.groups(); g > 0; --g, x += stride, v += classes) {
      const Hermitian<S> inverse = *inverses++ = precision(m, r, v);
      LaneVector<S> y;
      inverse.multiply(x, y.data());
      const Hermitian<S> outer = *outers++ = Hermitian<S>::outer(m, y.data());
      for (const Hermitian<S>& each : doubled) *a++ = each.dot(outer), *b++ = each.dot(inverse);
    }
  }

  /// Four classes from `first` on, one per lane. A = Σₜ v y yᴴ and B = Σₜ v Σ⁻¹.
  void adaptCovariances(int f, const std::vector<Hermitian<S>>& r, int first) {
    const S m = m_;
    const int classes = static_cast<int>(r.size()), count = std::min(kLanes, classes - first);
    auto four = Hermitian<S>::zero(m), a = four, b = four;
    for (int lane = 0; lane < count; ++lane) {
      for (auto [terms, into] : {std::pair(&outers_, &a), std::pair(&inverses_, &b)}) {
        auto total = Hermitian<S>::zero(m);
        const Lane* v = v_.at(f) + first + lane;
        for (const Hermitian<S>& term : *terms) total.addScaled(*v, term), v += classes;
        for (int k = 0; k < m * m; ++k) into->packed[k][lane] = sum(total.packed[k]);
      }
      for (int k = 0; k < m * m; ++k) four.packed[k][lane] = r[first + lane].packed[k][0];
    }
    climb(m, four, a, b, loading_);
    for (int lane = 0; lane < count; ++lane) {
      auto to = model_.covariances(band_.first + f, first + lane);
      for (int i = 0; i < m; ++i) {
        for (int j = 0; j < m; ++j) to(i, j) = {four.entry(i, j).re[lane], four.entry(i, j).im[lane]};
      }
    }
  }

  /// h *= √(blur(a) / blur(b))
  void adaptVariances() {
    blur(a_, v_);
    blur(b_, a_);
    for (int f = 0; f < band_.size(); ++f) {
      Lane *h = h_.at(f), *above = v_.at(f), *below = a_.at(f);
      for (int n = model_.sources; n < h_.layers(); ++n) {
        // Noise is steady: its frames share one variance.
        Lane totalAbove = {}, totalBelow = {};
        for (int i = n; i < h_.columns(); i += h_.layers()) totalAbove += above[i], totalBelow += below[i];
        for (int i = n; i < h_.columns(); i += h_.layers())
          above[i] = splat(sum(totalAbove)), below[i] = splat(sum(totalBelow));
      }
      for (int i = 0, size = h_.columns(); i < size; ++i) {
        h[i] = max(h[i] * sqrt(max(above[i], Lane{}) / max(below[i], splat(1e-20F))), splat(kLeastVariance));
      }
    }
  }

  S m_;
  const Spectrogram& x_;
  Range band_;
  FullRankModel& model_;
  Weights h_, v_, a_, b_;
  std::vector<Hermitian<S>> outers_, inverses_;  // [group]: y yᴴ and Σ⁻¹ of the bin in hand
  /// Few microphones overfit R to their own estimate of each source; a little diffuse sound holds that back.
  float loading_ = 0.16F / static_cast<float>(m_ * m_ * m_ * m_);
};

}  // namespace

Task<> refine(const Spectrogram& x, FullRankModel& model, const Effort& effort, Team& team) {
  const auto work = [&](Range band) {
    withSize<6>(model.covariances.height(),
                [&](auto m) { BandFit(m, x, band, model).run(effort.steps, effort.adaptCovariances); });
  };
  co_await team.forEach({effort.bins, kBandBins}, work, model.covariances, model.variances);
}

SpectralImages wienerImages(Spectrogram x, FullRankModel model, const BinMatrices& synthesis) {
  const int classes = model.covariances.count(), modelled = model.covariances.height(), all = x.layers();
  BinMatrices mixing(x.bins(), classes, synthesis.height(), all);
  for (int f = 0; f < x.bins(); ++f) {
    withSize<4>(modelled, [&]<class S>(S m) {
      const std::vector<Hermitian<S>> r = covariancesIn(m, model.covariances, f);
      for (int g = 0; g < x.groups(); ++g) {
        const Lane* v = model.variances.at(f, g);
        ComplexLane* point = x.at(f, g);
        LaneVector<S> y;
        precision(m, r, v).multiply(point, y.data());
        std::copy_n(y.begin(), int{m}, point);
        for (int k = m; k < all; ++k) point[k] = point[k] * (1.F / std::accumulate(v, v + classes, Lane{}));
      }
    });
    for (int n = 0; n < classes; ++n) {
      mixing(f, n) = synthesis(f);
      mixing(f, n).leftCols(modelled) = product(synthesis(f).leftCols(modelled), model.covariances(f, n));
    }
  }
  return {std::move(x), std::move(model.variances), std::move(mixing)};
}

}  // namespace unbraid
