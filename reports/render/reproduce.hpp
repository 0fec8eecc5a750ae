// Chooses the inputs that the page offers under "To reproduce".
#pragma once

#include <vector>

#include "reports/render/view.hpp"

namespace ulpgate::reports {

// Sentences, each followed by its commands. The inputs are those of the item's failures, known failures or
// change. Only a case that has none of these gets its largest error.
std::vector<EvidenceLine> how_to_reproduce(const Item& item, const View& view);

}  // namespace ulpgate::reports
