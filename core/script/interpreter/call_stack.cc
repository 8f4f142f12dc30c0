#include "core/script/interpreter/call_stack.h"

#include <algorithm>
#include <string>

#include "core/script/values/failure.h"

namespace shapewright::script {
namespace {

constexpr size_t kMaxCallDepth = 1000;
constexpr size_t kMaxTraceLength = 8;

ArgumentSite SiteOfValue(std::string parameter, const Syntax& value) {
  return {std::move(parameter), value.span, value.is_forwarded ? value.name() : ""};
}

void AddOperands(const Syntax& node, CallSite& site) {
  site.is_operator = true;
  const bool has_two = node.parts.size() == 2;
  if (node.parts[0] != nullptr) {
    site.arguments.push_back(SiteOfValue(has_two ? "lhs" : "data", node.part(0)));
  }
  if (has_two) site.arguments.push_back(SiteOfValue("rhs", node.part(1)));
}

// A starred argument binds no one parameter, and nor does a positional one after it.
void AddArguments(const Syntax& call, Positions positions, size_t position, CallSite& site) {
  bool is_counted = true;
  for (const Syntax* const argument : std::span(call.parts).subspan(1)) {
    std::string parameter;
    if (argument->form == Form::kKeyword) {
      site.arguments.push_back(SiteOfValue(argument->name(), argument->part(0)));
      continue;
    }
    if (argument->form == Form::kDoubleStar) {
      site.forwards_keywords = site.forwards_keywords || argument->part(0).is_forwarded;
    } else if (argument->form == Form::kStar) {
      is_counted = false;
    } else if (is_counted && position < positions.names.size()) {
      parameter = positions.names[position];
    } else if (is_counted && positions.are_numbered) {
      parameter = "arg" + std::to_string(position);
    }
    ++position;
    site.arguments.push_back(SiteOfValue(std::move(parameter), *argument));
  }
}

}  // namespace

CallStack::Record CallStack::Describe(const Arguments& arguments, Positions positions) const {
  const bool is_written = arguments.written != nullptr;
  return {.place = is_written ? arguments.written : place_,
          .positions = is_written ? positions : Positions(),
          .prepended = is_written ? arguments.prepended : UINT32_MAX,
          .is_written = is_written,
          .is_hidden = !is_written && !calls_.empty() && calls_.back().is_library &&
                       calls_.back().place == place_};
}

void CallStack::Push(const Syntax& function, const Arguments& arguments) {
  if (calls_.size() >= kMaxCallDepth) {
    StopAtLimit("calls may nest at most {} deep", {std::to_string(kMaxCallDepth)});
  }
  calls_.push_back(Describe(arguments, {function.code->positional_names}));
  calls_.back().is_library = function.program->is_library;
}

void CallStack::ReturnTo(Mark mark) {
  while (calls_.size() > mark.depth) calls_.pop_back();
  sited_ = std::min(sited_, mark.depth);
  place_ = mark.place;
}

std::vector<Cause> CallStack::Trace() const {
  std::vector<Cause> causes;
  const Syntax* last = place_;
  for (auto call = calls_.rbegin(); call != calls_.rend() && causes.size() < kMaxTraceLength;
       ++call) {
    if (call->place == nullptr || std::exchange(last, call->place) == call->place) continue;
    causes.push_back({.message = "called from here", .location = last->location()});
  }
  return causes;
}

std::shared_ptr<const CallSite> CallStack::SiteOf(const Arguments& arguments, Positions positions) {
  for (; sited_ < calls_.size(); ++sited_) {
    calls_[sited_].site = Intern(calls_[sited_], sited_ == 0 ? nullptr : calls_[sited_ - 1].site);
  }
  return Intern(Describe(arguments, positions), calls_.empty() ? nullptr : calls_.back().site);
}

std::shared_ptr<const CallSite> CallStack::Intern(const Record& record,
                                                  const std::shared_ptr<const CallSite>& caller) {
  if (record.is_hidden || record.place == nullptr) return caller;
  const Syntax& node = *record.place;
  std::shared_ptr<const CallSite>& known =
      sites_[{&node, record.positions.names.data(), record.prepended, caller.get()}];
  if (known) return known;
  auto site = std::make_shared<CallSite>();
  site->location = node.location();
  site->callee = node.mark;
  site->caller = caller;
  site->arguments.reserve(node.parts.size());
  if (record.is_written) {
    AddArguments(node, record.positions, record.prepended, *site);
  } else if (node.form == Form::kBinary || node.form == Form::kUnary ||
             node.form == Form::kAugmented) {
    AddOperands(node, *site);
  }
  heap_.Keep(2 * sizeof(CallSite) + node.parts.size() * sizeof(ArgumentSite));
  return known = std::move(site);
}

}  // namespace shapewright::script
