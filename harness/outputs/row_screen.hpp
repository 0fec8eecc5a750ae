// The host's screen, as a quick judge of rows from a file.
#pragma once

#include <memory>
#include <span>

#include "harness/sweep/screen.hpp"
#include "screens/ends.hpp"

namespace ulpgate::harness {

class RowScreen {
 public:
  // Null if the case has no screen, or if the host's cannot be loaded.
  static std::unique_ptr<RowScreen> of_the_host(const Case& subject);
  RowScreen(const Case& subject, std::unique_ptr<Backend> backend, Screen screen);

  // For inputs given as `index_of` numbers them. Any thread may call.
  void enclose(std::span<std::uint32_t> indices, std::span<screen::Ends> ends) const;

  // The verdict, the mismatch and the steps are those that the reference would give, and no size of the error
  // is less than the reference's. It is undecided where the enclosure cannot show that much.
  Judgement judge_enclosed(const Task& task, const Point& point, Bits got, screen::Ends ends) const;

  // Throws FailedAudit unless the enclosures of these inputs hold their truths.
  void audit_at(std::span<const JudgedOutput> certified) const;

 private:
  const Case& subject_;
  std::unique_ptr<Backend> backend_;
  Screen screen_;
};

}  // namespace ulpgate::harness
