#include "python/module/interrupt.h"

namespace hopyard::python {

Stopper::Stopper(nb::handle timeout, nb::handle cancel, nb::handle progress)
    : cancel_(cancel), progress_(progress) {
  if (!timeout.is_none()) {
    interrupt_.timeout.emplace(argument<double>(timeout, "timeout", "a number of seconds"));
  }
  if (!cancel.is_none()) {
    if (!nb::hasattr(cancel, "is_set")) refuse("cancel must be an Event, not " + repr_of(cancel));
    if (nb::bool_(cancel.attr("is_set")())) throw Error(ErrorCode::interrupted, "cancelled");
  }
  interrupt_.should_stop = [this] { return should_stop(); };
  if (progress.is_none()) return;
  if (PyCallable_Check(progress.ptr()) == 0)
    refuse("progress must be callable, not " + repr_of(progress));
  interrupt_.progress = [this](const Progress& own) { tell(own); };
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

void Stopper::tell(const Progress& progress) const {
  take_gil(state_);
  PyObject* argument = nb::cast(progress).release().ptr();
  PyObject* answer = PyObject_CallOneArg(progress_.ptr(), argument);
  Py_DECREF(argument);
  Py_XDECREF(answer);
  PyEval_SaveThread();
  if (answer == nullptr) throw Error(ErrorCode::interrupted, "cancelled");
}

}  // namespace hopyard::python
