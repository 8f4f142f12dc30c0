#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/infer/explain/trace.h"

// The sentences that causes and derivations are made of.
namespace shapewright {

std::string SizeText(const Tracer& tracer, Site site);

// The node's links with its numbers put in and not worked out: "49 = (100 - 3) // 2 + 1".
std::string LinkText(Tracer& tracer, NodeId node, std::span<const size_t> links);

// The attribute that the link holds a dim against: "64 = num_filter". Empty where there is none.
std::string SideText(Tracer& tracer, NodeId node, size_t link);

// "100 is declared here". Nullopt where no premise settles or names the site.
std::optional<std::string> PremiseText(const Tracer& tracer, Site site);

Cause CauseAt(const Node& node, std::string message);

}  // namespace shapewright
