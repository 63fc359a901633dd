#include "tools/cli/parameter.h"

#include <boost/json/parse.hpp>

#include <algorithm>
#include <stdexcept>

namespace hopyard::cli {
namespace {

namespace json = boost::json;

template <class T>
Column to_list(const json::array& items, auto convert) {
  std::vector<T> values;
  std::vector<std::uint8_t> valid;
  for (const json::value& item : items) {
    values.push_back(item.is_null() ? T() : convert(item));
    valid.push_back(item.is_null() ? 0 : 1);
  }
  const Column list(std::move(values));
  return {list.type(), list.size(), list.bytes(), list.offsets(),
          Array<std::uint8_t>(std::move(valid))};
}

Column to_list(const json::array& items) {
  const auto all = [&](std::initializer_list<json::kind> kinds) {
    return std::ranges::all_of(items, [&](const json::value& item) {
      return item.is_null() || std::ranges::count(kinds, item.kind()) != 0;
    });
  };
  using enum json::kind;
  if (all({int64})) return to_list<std::int64_t>(items, [](auto& v) { return v.get_int64(); });
  if (all({int64, double_})) {
    return to_list<double>(items, [](const json::value& v) { return v.to_number<double>(); });
  }
  if (all({bool_})) return to_list<bool>(items, [](auto& v) { return v.get_bool(); });
  if (all({string})) {
    return to_list<std::string_view>(items,
                                     [](auto& v) { return std::string_view(v.get_string()); });
  }
  throw std::invalid_argument("a list holds 64-bit numbers, strings or booleans, all of one kind");
}

}  // namespace

Value parse_parameter(std::string_view text) {
  json::parse_options options;
  options.numbers = json::number_precision::precise;
  boost::system::error_code error;
  const json::value value = json::parse(text, error, {}, options);
  if (error) return std::string(text);
  if (value.is_null()) return {};
  if (value.is_bool()) return value.get_bool();
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_array()) return to_list(value.get_array());
  if (value.is_object()) throw std::invalid_argument("a parameter cannot be an object");
  if (value.is_int64()) return value.get_int64();
  if (text.find_first_of(".eE") != std::string_view::npos) return value.to_number<double>();
  throw std::invalid_argument(
      "the integer does not fit 64 bits; put it in quotes to pass a string");
}

}  // namespace hopyard::cli
