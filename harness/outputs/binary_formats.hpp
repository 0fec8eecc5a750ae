// Files that users give in place of a CSV or a .npy file, known by their first bytes.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "harness/outputs/npy_header.hpp"
#include "text/matching.hpp"

namespace ulpgate::harness {

// Throws BadInput, with advice, if a file that begins so is of a known binary format.
inline void refuse_binary_format(std::string_view start) {
  constexpr std::array<std::pair<std::string_view, const char*>, 7> formats{{
      {npy_magic,
       "it is a .npy file; its name must end so, unless you give one for each argument and one for the "
       "result"},
      {"PK\3\4",
       "it is an archive, as .npz, .pt and .xlsx files are; an .npz must be a file whose name ends so, and "
       "for the others use numpy.save or save a CSV"},
      {"\x1f\x8b", "it is compressed with gzip; unpack it, or pipe it from zcat to /dev/stdin"},
      {"PAR1\x15", "it is a Parquet file; use numpy.save for each column, or save a CSV"},
      {"\x89HDF", "it is an HDF5 file; use numpy.save for each array"},
      {"\x80\x04", "it is a pickle; use numpy.save for each array"},
      {"\x80\x05", "it is a pickle; use numpy.save for each array"},
  }};
  for (const auto& [magic, advice] : formats) {
    if (start.starts_with(magic)) throw BadInput(advice);
  }
}

}  // namespace ulpgate::harness
