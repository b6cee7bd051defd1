#pragma once

#include "dsp/matrices.h"
#include "dsp/stft.h"

namespace unbraid {

/// Solves x = A s with the least weighted l1 norm over the subsets of r = min(channels, sources) columns.
///
/// By Cramer's rule, source j of a subset is uᴴx / uᴴaⱼ, where u is normal to the subset's other columns, its
/// face. Many subsets share each face, so a subset costs r multiplications instead of r² complex ones.
class ShortestPath {
 public:
  ShortestPath(int channels, int sources);

  /// Columns of unit norm.
  void setMixing(const Matrix& mixing);
  /// Fills `s` for four points, and returns the lengths of their paths.
  Lane solve(const ComplexLane* x, ComplexLane* s);

 private:
  struct Term {
    int source, face;
    Complex gain{};  // 1 / uᴴaⱼ
    float length{};  // of the path, for each unit of |uᴴx|
  };
  void findNormals(const Matrix& residuals, int members, int next);

  int channels_, sources_, rank_;
  std::vector<int> faceOf_;  // by the bit mask of its columns
  std::vector<Term> terms_;  // [subset][member]
  Array2<Complex> normals_;  // [face][channel]
  std::vector<ComplexLane> projections_;
  std::vector<Lane> heights_;
};

}  // namespace unbraid
