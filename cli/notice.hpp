// Words for standard error.
#pragma once

#include <fmt/format.h>

#include <cstdio>

namespace ulpgate::cli {

// Unlike fmt::print it does not throw, so a closed terminal or a full log costs no report.
template <class... Values>
void notify(fmt::format_string<Values...> format, Values&&... values) {
  std::fputs(fmt::format(format, std::forward<Values>(values)...).c_str(), stderr);
}

}  // namespace ulpgate::cli
