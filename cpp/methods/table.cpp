#include "methods/table.h"

namespace unbraid {
namespace {

Option integer(const char* name, const char* summary, double min, double max,
               std::optional<double> fallback = {}) {
  return {name, summary, Option::Kind::kInteger, min, max, {}, fallback};
}

[[maybe_unused]] Option number(const char* name, const char* summary, double min, double max,
                               double fallback) {
  return {name, summary, Option::Kind::kNumber, min, max, {}, fallback};
}

/// The first choice is the default.
Option choice(const char* name, const char* summary, const std::vector<std::string>& choices) {
  return {name, summary, Option::Kind::kChoice, 0, 0, choices, choices.front()};
}

Option iterations(std::optional<double> fallback) {
  return integer("iterations", "Steps of learning", 1, 10000, fallback);
}

Option components(double fallback) { return integer("components", "Spectra per source", 1, 16, fallback); }

}  // namespace

Learn learnAuto, learnFullRank, learnCacgmm, learnAuxIva, learnIlrma, learnFastMnmf;

const std::vector<Method>& methodTable() {
  using enum Capacity;
  // clang-format off
  static const std::vector<Method> table = {
    {"auto", "Chooses the model, the window and the number of sources from the signal",
     learnAuto, kAnySources, 0.128, {iterations({})}},
    {"fullrank", "Full-rank spatial covariances and a Wiener filter, for any room",
     learnFullRank, kAnySources, 0.128, {iterations({})}},
    {"cacgmm", "Masks from spatial clustering in each frequency bin",
     learnCacgmm, kAnySources, 0.128, {iterations(25)}},
    {"auxiva", "Independent vector analysis: a linear filter, and the fastest method for rooms",
     learnAuxIva, kSourcePerMicrophone, 0.256,
     {iterations(50), choice("density", "Distribution of a source's frames", {"laplace", "gauss"})}},
    {"ilrma", "Independent low-rank matrix analysis: a linear filter that follows each source's spectra",
     learnIlrma, kSourcePerMicrophone, 0.256, {iterations(50), components(2)}},
    {"fastmnmf", "FastMNMF2: jointly diagonal covariances, low-rank spectra and a Wiener filter",
     learnFastMnmf, kAnySources, 0.256, {iterations(50), components(8)}},
  };
  // clang-format on
  return table;
}

std::vector<Option> optionsOf(const Method& method) {
  std::vector<Option> options = {integer("sources", "Number of sources", 1, kMaxSources),
                                 integer("seed", "Seed of the random starts", 0, 4294967295, 0)};
  if (method.windowSeconds > 0) {
    options.push_back(integer("windowSize", "Analysis window in samples; even", 16, 131072));
    options.push_back(integer("hopSize", "Samples between windows; by default a quarter of one", 1, 65536));
  }
  options.insert(options.end(), method.options.begin(), method.options.end());
  return options;
}

}  // namespace unbraid
