#pragma once

#include "storage/files/file_formats.h"
#include "storage/model/workspace.h"

namespace hopyard {

/// Whether the path is "-", for standard input, or a named pipe.
bool is_pipe(const std::string& path);

/// Puts all of it aside, because a file is read more than once and not always in order.
InputFile read_pipe(const std::string& path, const Workspace& space);

}  // namespace hopyard
