#include "core/infer/explain/derivation.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/infer/explain/wording.h"

namespace shapewright {
namespace {

constexpr uint8_t kAllQueues = 0b1111;

}  // namespace

Derivation::Derivation(Tracer& tracer)
    : tracer_(tracer), graph_(tracer.solved().graph), queued_(graph_.nodes().size(), kAllQueues) {
  ShapeStore& shapes = tracer.solved().knowledge.shapes;
  first_site_.push_back(0);
  for (ValueId value = 0; value < graph_.value_count(); ++value) {
    first_site_.push_back(first_site_.back() + shapes.RankOf(value).value_or(0));
  }
  reasons_.resize(first_site_.back());
  IndexReaders();
  for (auto& queue : queues_) {
    queue.resize(graph_.nodes().size());
    std::iota(queue.begin(), queue.end(), 0);
  }
  const auto for_each_unexplained = [&](bool of_variables, auto visit) {
    for (ValueId value = 0; value < graph_.value_count(); ++value) {
      if (graph_.node(graph_.ProducerOf(value)).is_variable() != of_variables) continue;
      for (int axis = 0; axis < shapes.RankOf(value).value_or(0); ++axis) {
        if (ReasonFor({value, axis}).ground == Ground::kNone) visit(Site{value, axis});
      }
    }
  };
  for_each_unexplained(true, [&](Site site) {
    const std::string own_name = NameForDim(graph_.NameOf(site.value), site.axis);
    if (PremiseText(tracer, site)) {
      Explain(site, Ground::kPremise);
    } else if (tracer.PremiseOf(site.value) != nullptr && SizeText(tracer, site) == own_name) {
      Explain(site, Ground::kOpen);
    }
  });

  for_each_unexplained(false, [&](Site site) {
    while (!queues_[0].empty()) Advance();
    if (ReasonFor(site).ground == Ground::kNone && PremiseText(tracer, site))
      Explain(site, Ground::kPremise);
  });
  while (Advance()) {
  }
  for (const bool of_variables : {true, false}) {
    for_each_unexplained(of_variables, [&](Site site) {
      Explain(site, Ground::kOpen);
      while (Advance()) {
      }
    });
  }
}

void Derivation::IndexReaders() {
  first_reader_.resize(graph_.value_count() + 1);
  for (const Node& node : graph_.nodes()) {
    for (const ValueId input : node.inputs) ++first_reader_[input];
  }
  std::partial_sum(first_reader_.begin(), first_reader_.end(), first_reader_.begin());
  readers_.resize(first_reader_.back());
  for (NodeId id = 0; id < graph_.nodes().size(); ++id) {
    for (const ValueId input : graph_.node(id).inputs) readers_[--first_reader_[input]] = id;
  }
}

std::vector<Site> Derivation::SitesOf(NodeId node, const Link& link) const {
  std::vector<Site> sites;
  for (const SymbolId symbol : SymbolsOf(link.clause)) {
    const std::optional<Site> site = tracer_.SiteOf(node, symbol);
    if (site && tracer_.Actual(*site) && std::ranges::find(sites, *site) == sites.end()) {
      sites.push_back(*site);
    }
  }
  return sites;
}

bool Derivation::IsSettled(Site site) const {
  SizeNames& names = tracer_.solved().names;
  return names.FactsOf(names.Show(*tracer_.Actual(site))).is_settled;
}

void Derivation::Explain(Site site, Ground ground, NodeId node, size_t link) {
  ReasonFor(site) = {ground, static_cast<uint32_t>(link), node, ++explained_};
  const auto look_again = [&](NodeId neighbour) {
    for (size_t queue = 0; queue < queues_.size(); ++queue) {
      if ((queued_[neighbour] >> queue & 1) == 0) queues_[queue].push_back(neighbour);
    }
    queued_[neighbour] = kAllQueues;
  };
  look_again(graph_.ProducerOf(site.value));
  for (uint32_t i = first_reader_[site.value]; i < first_reader_[site.value + 1]; ++i)
    look_again(readers_[i]);
}

bool Derivation::Advance() {
  for (size_t queue = 0; queue < queues_.size(); ++queue) {
    if (queues_[queue].empty()) continue;
    const NodeId node = queues_[queue].front();
    queues_[queue].pop_front();
    queued_[node] &= ~(1U << queue);
    Visit(node, static_cast<Ground>(static_cast<size_t>(Ground::kForward) + queue));
    return true;
  }
  return false;
}

void Derivation::Visit(NodeId node, Ground ground) {
  const std::vector<Link>& links = tracer_.TraceOf(node).links;
  for (size_t index = 0; index < links.size(); ++index) {
    const Link& link = links[index];
    if ((link.kind == Link::Kind::kDefault) != (ground == Ground::kDefault)) continue;
    if (ground == Ground::kForward && link.kind != Link::Kind::kOutput) continue;
    std::vector<Site> open = SitesOf(node, link);
    const size_t site_count = open.size();
    std::erase_if(open, [&](Site site) { return ReasonFor(site).ground != Ground::kNone; });
    if (open.empty()) continue;
    if (ground == Ground::kForward || ground == Ground::kDefault) {
      const bool is_target = open.size() == 1 && tracer_.SitesIn(node, link.claim.a) == open;
      if (is_target && tracer_.Actual(node, link.claim.b)) Explain(open[0], ground, node, index);
    } else if (ground == Ground::kBackward) {
      const bool is_alone =
          open.size() == 1 && link.is_equation() && tracer_.Actual(node, link.clause[0].dim);
      if (is_alone && IsSettled(open[0])) Explain(open[0], ground, node, index);
    } else if (open.size() < site_count && link.clause[0].range.is_point()) {
      // Of several sizes that fit, it is the default that picks one.
      if (link.clause.size() > 1 &&
          std::ranges::count(links, Link::Kind::kDefault, &Link::kind) > 0)
        continue;
      for (const Site site : open) {
        if (tracer_.Actual(site)->is_constant()) Explain(site, ground, node, index);
      }
    }
  }
}

std::optional<Cause> Derivation::StepAt(Site site) const {
  const Reason& reason = ReasonFor(site);
  const Node& producer = graph_.node(graph_.ProducerOf(site.value));
  const std::string size = SizeText(tracer_, site);
  if (reason.ground == Ground::kPremise)
    return CauseAt(producer, PremiseText(tracer_, site).value_or(size));
  if (reason.ground == Ground::kOpen) {
    const bool is_number = tracer_.Actual(site)->is_constant();
    return CauseAt(producer, size + (is_number ? " is the only size that fits the whole network"
                                               : " is open"));
  }
  const Node& node = graph_.node(reason.node);
  const Link& link = tracer_.TraceOf(reason.node).links[reason.link];
  const std::string where = fmt::format("axis {} of `{}`", site.axis, graph_.NameOf(site.value));
  if (reason.ground == Ground::kJointly) {
    return CauseAt(node, fmt::format("{} is the only size that fits {}", size, where));
  }
  const std::vector<Site> sites = SitesOf(reason.node, link);
  if (SymbolOf(link.claim.a) && SymbolOf(link.claim.b) && sites.size() == 2) {
    if (link.kind == Link::Kind::kOutput) return std::nullopt;
    const Site other = sites[sites[0] == site ? 1 : 0];
    return CauseAt(node,
                   fmt::format("{} {} axis {} of `{}`, which is {}", where,
                               reason.ground == Ground::kDefault ? "defaults to" : "must equal",
                               other.axis, graph_.NameOf(other.value), size));
  }
  const bool keeps_size = link.kind == Link::Kind::kOutput && sites.size() == 2 &&
                          tracer_.Actual(sites[0]) == tracer_.Actual(sites[1]);
  if (keeps_size) return std::nullopt;
  const size_t index = reason.link;
  const std::string equation = LinkText(tracer_, reason.node, {&index, 1});
  if (reason.ground == Ground::kForward) return CauseAt(node, equation);
  if (reason.ground == Ground::kDefault)
    return CauseAt(node, fmt::format("{}, by default", equation));
  return CauseAt(node, fmt::format("{} is {}, since {}", where, size, equation));
}

std::vector<Derivation::Step> Derivation::StepsTo(Site site, size_t most) const {
  if (!tracer_.Actual(site)) return {};
  std::set<std::pair<uint32_t, Site>> needed = {{ReasonFor(site).order, site}};
  std::vector<Step> steps;
  while (!needed.empty() && steps.size() < most) {
    const auto [order, latest] = needed.extract(--needed.end()).value();
    const Reason& reason = ReasonFor(latest);
    const bool is_origin = reason.ground == Ground::kPremise || reason.ground == Ground::kOpen;
    const NodeId node = is_origin ? graph_.ProducerOf(latest.value) : reason.node;
    if (std::optional<Cause> cause = StepAt(latest)) {
      const bool repeats = !steps.empty() && steps.back().node == node &&
                           steps.back().cause.message == cause->message;
      if (!repeats) steps.push_back({node, std::move(*cause)});
    }
    if (is_origin) continue;
    for (const Site source :
         SitesOf(reason.node, tracer_.TraceOf(reason.node).links[reason.link])) {
      if (ReasonFor(source).order < order) needed.emplace(ReasonFor(source).order, source);
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace shapewright
