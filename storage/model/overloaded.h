#pragma once

namespace hopyard {

/// One callable out of several, for std::visit.
template <class... Callables>
struct Overloaded : Callables... {
  using Callables::operator()...;
};

}  // namespace hopyard
