// Scores of two vectors. Sums are of doubles, in which the product of two floats is exact and
// cannot overflow; the reads still take longer.
#include <cmath>

#include "storage/model/expression_node.h"
#include "storage/model/fail.h"
#include "storage/model/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "storage/model/expression_scores.cpp"
#include <hwy/foreach_target.h>
// Highway needs foreach_target.h first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hopyard::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::CappedTag<double, 4>;
using One = hn::CappedTag<double, 1>;

template <class D>
HWY_INLINE hn::Vec<D> load(D tag, const double* values) {
  return hn::LoadU(tag, values);
}
template <class D>
HWY_INLINE hn::Vec<D> load(D tag, const float* values) {
  return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<float, D>(), values));
}
template <class D>
HWY_INLINE hn::Vec<D> load(D tag, const hwy::float16_t* values) {
  const auto halves = hn::LoadU(hn::Rebind<hwy::float16_t, D>(), values);
  return hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<float, D>(), halves));
}

template <Score Which, class D>
struct Sums {
  HWY_INLINE Sums() : both(hn::Zero(D())), own(both) {}

  HWY_INLINE void add(const auto* left, const double* right) {
    const auto a = load(D(), left);
    const auto b = load(D(), right);
    const auto apart = hn::Sub(a, b);
    both = Which == Score::l2 ? hn::MulAdd(apart, apart, both) : hn::MulAdd(a, b, both);
    if constexpr (Which == Score::cosine) own = hn::MulAdd(a, a, own);
  }

  hn::Vec<D> both;
  hn::Vec<D> own;  // The left vector's squares.
};

// The sum of products or of squared differences, and for the cosine the sum of left squares.
template <Score Which, class T>
HWY_INLINE std::pair<double, double> sum_up(const T* left, const double* right, std::size_t dim) {
  constexpr std::size_t lanes = hn::MaxLanes(Doubles());
  Sums<Which, Doubles> even, odd;
  Sums<Which, One> rest;
  std::size_t i = 0;
  for (; i + 2 * lanes <= dim; i += 2 * lanes) {
    prefetch(left, i + 2048 / sizeof(T));
    even.add(left + i, right + i);
    odd.add(left + i + lanes, right + i + lanes);
  }
  if (i + lanes <= dim) {
    even.add(left + i, right + i);
    i += lanes;
  }
  for (; i < dim; ++i) rest.add(left + i, right + i);
  return {hn::ReduceSum(Doubles(), hn::Add(even.both, odd.both)) + hn::GetLane(rest.both),
          hn::ReduceSum(Doubles(), hn::Add(even.own, odd.own)) + hn::GetLane(rest.own)};
}

template <Score Which, class T>
void score_each(const Column& left, const Column& right, double* out, std::uint8_t* defined) {
  const std::size_t dim = left.type().dim;
  const auto* values = reinterpret_cast<const T*>(left.bytes().data());
  Buffer<double> other(dim);
  double other_squares = 0;
  for (std::size_t row = 0; row < left.size(); ++row) {
    if (row < right.size()) {
      spread_row(right, row, other.data());
      other_squares = sum_up<Score::dot>(other.data(), other.data(), dim).first;
    }
    const auto [both, own] = sum_up<Which>(values + row * dim, other.data(), dim);
    if constexpr (Which == Score::cosine) {
      defined[row] = own != 0 && other_squares != 0 ? 1 : 0;
      out[row] = std::clamp(both / std::sqrt(own * other_squares), -1.0, 1.0);
    } else {
      out[row] = Which == Score::l2 ? std::sqrt(both) : both;
    }
  }
}

}  // namespace

// `right` has a row for each of `left`, or one for all. `defined` is written for the cosine.
void score_rows(Score score, const Column& left, const Column& right, double* out,
                std::uint8_t* defined) {
  using enum Score;
  using Half = hwy::float16_t;
  constexpr std::array kernels = {score_each<dot, float>,    score_each<dot, Half>,
                                  score_each<cosine, float>, score_each<cosine, Half>,
                                  score_each<l2, float>,     score_each<l2, Half>};
  const std::size_t half = left.type().kind == Kind::half ? 1 : 0;
  kernels[2 * static_cast<std::size_t>(score) + half](left, right, out, defined);
}

}  // namespace hopyard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hopyard {

HWY_EXPORT(score_rows);

Expression Expression::score(Score score, const Expression& left, const Expression& right) {
  constexpr std::array names = {"dot", "cosine", "l2"};
  constexpr DataType type{Kind::float64};
  const char* name = names[static_cast<std::size_t>(score)];
  Operand a = typed(left.node_, right.type());
  Operand b = typed(right.node_, left.type());
  if (!a->type.is_vector() || a->type.dim != b->type.dim) {
    fail(ErrorCode::schema, "{} takes two vectors of one length, not {} and {}", name,
         a->type.name(), b->type.name());
  }
  if (a->constant) std::swap(a, b);
  if (b->is_null_constant()) return Expression(constant_node(null_column(type, 1)));
  const auto kernel = [score](const ExpressionNode& node, const RowBlock& block) {
    const ExpressionNode& other = *node.operands[1];
    const Column first = node.operands[0]->run(block);
    const Column second = other.constant ? *other.constant : other.run(block);
    Buffer<double> scores(block.count);
    Buffer<std::uint8_t> defined(score == Score::cosine ? block.count : 0);
    HWY_DYNAMIC_DISPATCH(score_rows)(score, first, second, scores.data(), defined.data());
    Array<std::uint8_t> valid = both_valid(first.valid(), defined.finish());
    if (!other.constant) valid = both_valid(valid, second.valid());
    return make_rows<double>(node.type, block.count, valid, [&](auto i) { return scores[i]; });
  };
  return Expression(operation_node({type, name, {a, b}, kernel}));
}

}  // namespace hopyard
#endif
