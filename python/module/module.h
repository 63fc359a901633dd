#pragma once

#include <hopyard/hopyard.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace hopyard::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_elements(nb::module_& module);
void bind_samples(nb::module_& module);
void bind_walks(nb::module_& module);
void bind_sampling(nb::class_<Snapshot>& snapshot);
void bind_result(nb::module_& module);
void bind_query(nb::module_& module);
void bind_snapshot(nb::module_& module);
void bind_transaction(nb::module_& module, nb::class_<Database>& database);
void bind_database(nb::module_& module);
void bind_service(nb::module_& module);
void bind_shards(nb::module_& module);

/// Python ends a daemon thread at exit by unwinding it, which C++ frames do not survive.
[[noreturn]] inline void wait_for_exit() {
  while (true) pause();
}

inline void take_gil(PyThreadState* state) noexcept {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    wait_for_exit();
  }
}

/// Lets other Python threads run, for a scope.
class ReleasedGil {
 public:
  ReleasedGil() : state_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ~ReleasedGil() { take_gil(state_); }

 private:
  PyThreadState* state_;
};

/// Runs native work, which must touch no Python object, while other Python threads run.
template <class Work>
decltype(auto) without_gil(Work work) {
  const ReleasedGil released;
  return work();
}

[[noreturn]] inline void refuse(const std::string& message) {
  throw Error(ErrorCode::argument, message);
}

inline std::string repr_of(nb::handle value) { return nb::repr(value).c_str(); }

/// Converts an argument, or throws an error that names it and what it should be.
template <class T>
T argument(nb::handle value, std::string_view name, std::string_view expected) {
  T result;
  if (!nb::try_cast(value, result, std::is_arithmetic_v<T>)) {
    refuse(std::string(name) + " must be " + std::string(expected) + ", not " +
           repr_of(value).substr(0, 80));
  }
  return result;
}

/// True or False, of Python or of NumPy.
inline bool read_flag(nb::handle value, std::string_view name) {
  const bool is_scalar = nb::hasattr(value, "item") && nb::len_hint(value) == 0;
  return argument<bool>(is_scalar ? value.attr("item")() : nb::borrow(value), name,
                        "True or False");
}

inline bool is_list(nb::handle value) {
  return nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value);
}

/// A value that fetches each of its attributes once.
template <class T>
struct Cached {
  explicit Cached(T value) : value(std::move(value)) {}

  template <class Fetch>
  nb::object once(std::string_view name, Fetch fetch) {
    for (const auto& [key, object] : fetched) {
      if (key == name) return object;
    }
    nb::object object = fetch();
    return fetched.emplace_back(name, std::move(object)).second;
  }

  T value;
  std::vector<std::pair<std::string, nb::object>> fetched;
};

template <class T>
struct Wrapped : Cached<T> {
  using Cached<T>::Cached;
  const T& get() const { return this->value; }
};

/// Defines a property that `fetch` makes from the wrapped value on first use.
template <class Wrapper, class... Bases, class Fetch>
void def_cached(nb::class_<Wrapper, Bases...>& type, const char* name, Fetch fetch,
                const char* doc) {
  type.def_prop_ro(
      name, [=](Wrapper& self) { return self.once(name, [&] { return fetch(self.get()); }); }, doc);
}

}  // namespace hopyard::python
