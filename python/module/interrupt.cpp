#include "python/module/interrupt.h"

namespace hopyard::python {

Stopper::Stopper(nb::handle timeout, nb::handle cancel) : cancel_(cancel) {
  if (!timeout.is_none()) {
    interrupt_.timeout.emplace(argument<double>(timeout, "timeout", "a number of seconds"));
  }
  if (!cancel.is_none()) {
    if (!nb::hasattr(cancel, "is_set")) refuse("cancel must be an Event, not " + repr_of(cancel));
    if (nb::bool_(cancel.attr("is_set")())) throw Error(ErrorCode::interrupted, "cancelled");
  }
  interrupt_.should_stop = [this] { return should_stop(); };
}

// An error that Python code raises stays set, for run() to find.
bool Stopper::should_stop() const {
  take_gil(state_);
  bool stops = PyErr_CheckSignals() != 0;
  if (!stops && !cancel_.is_none()) {
    const nb::object is_set = nb::steal(PyObject_CallMethod(cancel_.ptr(), "is_set", nullptr));
    stops = !is_set.is_valid() || PyObject_IsTrue(is_set.ptr()) != 0;
  }
  PyEval_SaveThread();
  return stops;
}

}  // namespace hopyard::python
