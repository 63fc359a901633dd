#pragma once

#include <hopyard/import.h>

namespace hopyard {

/// The files or the pipe that each path names, each glob's and folder's sorted. Throws if one names
/// none.
std::vector<std::string> list_files(const Files& files);

}  // namespace hopyard
