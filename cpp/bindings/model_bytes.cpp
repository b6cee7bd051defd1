#include "bindings/model_bytes.h"

#include <algorithm>

#include "bindings/convert.h"
#include "dsp/error.h"

namespace unbraid {
namespace {

/// Raise it with any change to what a model holds or means.
constexpr std::uint32_t kLayout = 0x55420001;

[[noreturn]] void refuseModel() {
  throw Refusal("invalid-option", "The model is damaged, or was made by another version of Unbraid.");
}

/// Writes fields to bytes, or reads them back in the same order.
class Archive {
 public:
  std::vector<std::uint8_t> bytes;
  bool reading = false;

  template <class... Fields>
  void operator()(Fields&... fields) {
    (visit(fields), ...);
  }

 private:
  template <class T>
  void copy(T* values, std::size_t count) {
    auto* raw = reinterpret_cast<std::uint8_t*>(values);
    const std::size_t size = count * sizeof(T);
    if (reading) {
      if (size > bytes.size() - position_) refuseModel();
      std::copy_n(bytes.data() + position_, size, raw);
    } else {
      bytes.insert(bytes.end(), raw, raw + size);
    }
    position_ += size;
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void visit(T& value) {
    copy(&value, 1);
  }
  template <class T>
  void visit(std::vector<T>& values) {
    std::size_t size = values.size();
    visit(size);
    values.resize(size);
    copy(values.data(), size);
  }
  template <int Columns>
  void visit(Eigen::Matrix<float, Eigen::Dynamic, Columns>& matrix) {
    std::array shape{matrix.rows(), matrix.cols()};
    visit(shape);
    matrix.resize(shape[0], shape[1]);
    copy(matrix.data(), matrix.size());
  }
  void visit(BinMatrices& matrices) {
    std::array shape{matrices.bins(), matrices.count(), matrices.height(), matrices.width()};
    visit(shape);
    if (reading) matrices = std::make_from_tuple<BinMatrices>(shape);
    copy(matrices.all().data(), matrices.all().size());
  }

  std::size_t position_ = 0;
};

void visit(Archive& archive, Model& model) {
  auto& [sampleRate, conditioning, filter, order, microphones, trackOffsets, leavesResidual] = model;
  auto& [kept, offsets, expansion] = conditioning;
  auto& [recovery, sources, complete, framing, analysis, synthesis, covariances, parameters, owners] = filter;
  std::uint32_t layout = kLayout;
  archive(layout);
  if (layout != kLayout) refuseModel();
  archive(sampleRate, order, microphones, trackOffsets, leavesResidual, kept, offsets, expansion);
  archive(recovery, sources, complete, framing, analysis, synthesis, covariances, parameters, owners);
}

}  // namespace

val toJs(Model& model) {
  Archive archive;
  visit(archive, model);
  return copyOf(std::span(archive.bytes));
}

Model modelFrom(const val& bytes) {
  Archive archive;
  archive.reading = true;
  archive.bytes = bytesFrom(bytes);
  Model model;
  visit(archive, model);
  return model;
}

}  // namespace unbraid
