#pragma once

#include "python/module/module.h"

namespace hopyard::python {

/// Stops native work at Ctrl-C, after `timeout` seconds, or when the event `cancel` is set. Tells
/// the callable `progress` how far the work has come.
class Stopper {
 public:
  Stopper(nb::handle timeout, nb::handle cancel, nb::handle progress = nb::none());
  Stopper(const Stopper&) = delete;
  Stopper& operator=(const Stopper&) = delete;

  /// Gives work(interrupt), which must let go of the GIL. If Python code raised meanwhile, as the
  /// handler of Ctrl-C does, raises that.
  auto run(auto work) {
    try {
      auto made = work(interrupt_);
      // A server may finish before it hears of the interrupt.
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      return made;
    } catch (const Error&) {
      if (PyErr_Occurred() != nullptr) throw nb::python_error();
      throw;
    }
  }
  auto without_gil(auto work) {
    return run(
        [&](const Interrupt& own) { return python::without_gil([&] { return work(own); }); });
  }

 private:
  bool should_stop() const;
  void tell(const Progress& progress) const;

  nb::handle cancel_;
  nb::handle progress_;
  PyThreadState* state_ = PyThreadState_Get();
  Interrupt interrupt_;
};

/// As without_gil, for work that Ctrl-C is to stop.
template <class Work>
auto until_interrupted(Work work) {
  return Stopper(nb::none(), nb::none()).without_gil([&](const Interrupt& interrupt) {
    std::optional<decltype(work())> made;
    interruptibly(interrupt, [&] { made.emplace(work()); });
    return *std::move(made);
  });
}

}  // namespace hopyard::python
