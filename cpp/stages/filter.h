// What a method learns: all that is needed to separate any block of the mixture.
#pragma once

#include "dsp/team.h"
#include "stages/images.h"

namespace unbraid {

/// How a filter's matrices turn a mixture into images.
enum class Recovery : std::uint8_t {
  kGains,         // one real demixing matrix (`analysis`) and mixing matrix (`synthesis`) for all frequencies
  kLinear,        // a demixing and a mixing matrix per bin
  kMask,          // posteriors of the spatial clusters in `covariances`
  kWiener,        // the full-rank model with `covariances`
  kShortestPath,  // the sparsest mix of the columns of `synthesis`; `parameters` holds the power ratio
  kBinaryMask,    // the nearest column of `synthesis`
  kCapsules,      // routing to the poses in `covariances`; `parameters` holds the number of rounds
};

struct Filter {
  Recovery recovery = Recovery::kLinear;
  int sources = 0;
  bool complete = true;  // whether the sources' images sum to the mixture
  Framing framing{};
  BinMatrices analysis{};           // components × microphones
  BinMatrices synthesis{};          // microphones × components
  BinMatrices covariances{};        // per class: components × components
  std::vector<float> parameters{};  // particular to the recovery
  std::vector<int> owners{};        // [class]: its source, where some source has several

  /// The classes that belong to sources; any beyond them are noise.
  [[nodiscard]] int positions() const { return owners.empty() ? sources : static_cast<int>(owners.size()); }
};

/// `demixing` is sources × microphones, and `mixing` microphones × sources.
Filter gainsFilter(const Eigen::MatrixXf& demixing, const Eigen::MatrixXf& mixing);
Filter linearFilter(Framing framing, BinMatrices demixing, BinMatrices mixing);

}  // namespace unbraid
