#include "core/infer/explain/edit_sites.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/graph/tuple_text.h"

namespace shapewright {
namespace {

// Where a comment starts in the line, if it has one.
size_t CommentIn(std::string_view line) {
  char quote = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    if (quote == 0 && line[i] == '#') return i;
    if (line[i] == '\\') {
      ++i;
    } else if (line[i] == quote) {
      quote = 0;
    } else if (quote == 0 && (line[i] == '"' || line[i] == '\'')) {
      quote = line[i];
    }
  }
  return std::string_view::npos;
}

// The call's text up to the end of its last argument, or of the comma or parenthesis after that.
std::string_view UpToLastArgument(std::string_view call) {
  call.remove_suffix(1);
  while (true) {
    call = Trim(call);
    const size_t line = call.find_last_of("\r\n") + 1;
    const size_t comment = CommentIn(call.substr(line));
    if (comment == std::string_view::npos) return call;
    call = call.substr(0, line + comment);
  }
}

bool IsLiteral(std::string_view text) {
  return text.find_first_not_of("0123456789-+,()[] ") == std::string_view::npos;
}

}  // namespace

EditSites::Place EditSites::PlaceOf(const Node& node, std::string_view attribute,
                                    const CallSite* within) {
  Place place = {node.origin.get(), attribute, nullptr};
  while (true) {
    const auto& arguments = place.call->arguments;
    const auto found = std::ranges::find(arguments, place.parameter, &ArgumentSite::parameter);
    place.argument = found == arguments.end() ? nullptr : &*found;
    const bool is_handed_on =
        place.argument ? !found->forwards.empty() : place.call->forwards_keywords;
    if (!is_handed_on || !place.call->caller || place.call->caller->is_operator) return place;
    if (place.call->caller.get() == within) return place;
    if (place.argument != nullptr) place.parameter = found->forwards;
    place.call = place.call->caller.get();
  }
}

Location EditSites::LocationOf(const Node& node) {
  if (!node.origin) return {};
  const CallSite* outermost = node.origin.get();
  for (const Attribute& attribute : node.operation->attributes) {
    const CallSite* const call = PlaceOf(node, attribute.name).call;
    if (CallersOf(call).size() < CallersOf(outermost).size()) outermost = call;
  }
  return outermost->location;
}

std::vector<NodeId> EditSites::NodesEditedWith(NodeId node, std::string_view attribute) {
  if (!IsInScript(node)) return {node};
  const auto [entry, is_new] = sharers_.try_emplace(attribute);
  for (NodeId id = 0; is_new && id < graph_.nodes().size(); ++id) {
    if (IsInScript(id) && !graph_.node(id).is_variable())
      entry->second[PlaceOf(graph_.node(id), attribute).key()].push_back(id);
  }
  std::vector<NodeId> nodes = entry->second[PlaceOf(graph_.node(node), attribute).key()];
  // A call also stands for the layers that take no such attribute from it.
  std::erase_if(nodes, [&](NodeId id) {
    return graph_.node(id).operation->op != graph_.node(node).operation->op;
  });
  return nodes;
}

std::vector<TextEdit> EditSites::SetAttribute(NodeId node, std::string_view attribute,
                                              const std::string& literal) const {
  if (!IsInScript(node)) return {};
  const Place place = PlaceOf(graph_.node(node), attribute);
  if (place.argument != nullptr) return {{place.argument->value, literal}};
  const auto& [source, span] = place.call->location;
  if (place.call->is_operator || !source || !source->TextOf(span).ends_with(')')) return {};
  const std::string_view before = UpToLastArgument(source->TextOf(span));
  const auto end = static_cast<uint32_t>(span.begin + before.size());
  const char* const separator = before.ends_with('(') ? "" : before.ends_with(',') ? " " : ", ";
  return {{{end, end}, fmt::format("{}{}={}", separator, place.parameter, literal)}};
}

std::optional<std::string> EditSites::ExpressionFor(NodeId node, std::string_view attribute,
                                                    std::string_view value) const {
  constexpr int64_t kFarthest = 32;
  if (!IsInScript(node)) return std::nullopt;
  const CallSite* const function = PlaceOf(graph_.node(node), attribute).call->caller.get();
  for (int64_t step = 0; step <= 2 * kFarthest; ++step) {
    const int64_t id = node + (step % 2 == 0 ? step / 2 : -(step + 1) / 2);
    if (id < 0 || id >= std::ssize(graph_.nodes()) || !IsInScript(id)) continue;
    for (const auto& [name, text] : graph_.node(id).operation->attributes) {
      if (SplitTuple(text) != SplitTuple(value)) continue;
      const Place place = PlaceOf(graph_.node(id), name, function);
      if (place.call->caller.get() != function || place.argument == nullptr) continue;
      const std::string_view expression =
          place.call->location.source->TextOf(place.argument->value);
      if (!IsLiteral(expression)) return std::string(expression);
    }
  }
  return std::nullopt;
}

std::vector<TextEdit> EditSites::SetOperator(NodeId node, std::string_view prefix,
                                             const std::string& op) const {
  const CallSite* const call = graph_.node(node).origin.get();
  if (call == nullptr || !call->location.source) return {};
  if (!call->is_operator) return {{call->callee, op}};
  const auto& [source, span] = call->location;
  const std::string_view left = Trim(source->TextOf({span.begin, call->callee.begin}));
  const std::string_view right = Trim(source->TextOf({call->callee.end, span.end}));
  const std::string_view sign = source->TextOf(call->callee);
  const bool assigns = sign.size() > 1 && sign.ends_with('=') && sign.find_first_of("+-*/%") == 0;
  return {{span, fmt::format("{}{}{}({}, {})", assigns ? std::string(left) + " = " : "", prefix, op,
                             left, right)}};
}

}  // namespace shapewright
