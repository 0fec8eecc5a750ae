// The arrays of a NumPy .npz archive. The path ARCHIVE.npz:NAME names one of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ulpgate::harness {

// An array is unpacked into memory, and a small archive can hold a huge one.
constexpr std::uint64_t largest_archived_array = std::uint64_t{1} << 28;  // in bytes
constexpr std::uint64_t most_archive_entries = 1000;

// Whether it is the path of a .npy file, of an archive or of an array in one.
bool names_arrays(const std::string& path);

// The others throw BadInput, naming the archive.

// The bytes of the .npy file that a path names within an archive. None for any other path.
std::optional<std::string> archived_array(const std::string& path);

// If `paths` is one whole archive of several arrays, the paths of those: first the arguments, which the
// function calls by the names in `wanted`, and then the result. Otherwise `paths` itself.
std::vector<std::string> with_archive_expanded(const std::vector<std::string>& paths,
                                               const std::vector<std::string>& wanted);

}  // namespace ulpgate::harness
