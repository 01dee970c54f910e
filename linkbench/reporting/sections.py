"""What the report on one results folder says, as a series of blocks."""

from collections.abc import Iterator, Sequence

import pandas as pd

from linkbench.evaluation.metrics import NODE_RECALL, parts_of
from linkbench.reporting import figures, published, summaries, tables
from linkbench.reporting.caption import caption as how_measured
from linkbench.reporting.comparisons import Comparison, counting, subsets
from linkbench.reporting.document import Block, Heading, Table, picture
from linkbench.reporting.results import Results, method_title, metric_title
from linkbench.reporting.sensitivity import sensitivity
from linkbench.reporting.significance import graphs_needed
from linkbench.support.errors import counted, some
from linkbench.support.markup import Grid

_MEANINGS = {
    "precision": "the share of probe links among the top L pairs, where L links were hidden",
    "auc": "the chance that a probe link scores above a non-link; 0.5 is guessing",
    "ap": "the precision at each probe link's place in the ranking, averaged",
    "ndcg": "a reward for probe links that falls with their rank; 1 is perfect",
    "mrr": "the mean over probe links of 1 / its rank among the non-links",
    "mcc": "Matthews' correlation between being a probe link and being among the top L pairs, "
    "where L links were hidden; 0 is guessing",
    "precision@": "the share of the top {k} pairs that are probe links",
    "recall@": "the share of the probe links that are among the top {k} pairs",
    "hits@": "the share of probe links that score strictly above the non-link ranked {k}",
    f"{NODE_RECALL}@": "the share of a node's probe links that are among its own top {k} partners, "
    "averaged over the nodes that have probe links",
}
_SHORT = 12  # the rows of settings that the page shows without being asked
_T_TEST = "by the corrected resampled t-test at 5%"


def title(results: Results) -> str:
    own = f": {some(results.own, 3)}" if results.own else ""
    return f"Link prediction on {counted(len(results.records), 'network')}{own}"


def meaning(metric: str) -> str:
    """A sentence that defines a metric."""
    family, k = parts_of(metric)
    return f"{metric_title(metric)} is {_MEANINGS[family + '@' * bool(k)].format(k=f'{k:,}')}."


def protocol(parts: Sequence[Results], metric: str) -> str:
    """Say how a metric was measured, at one probe fraction or at several."""
    records = [record for results in parts for record in results.records]
    bases = {cell.basis for record in records for cell in parts[0].row(record, metric).values()}
    start = "Probe" if len(bases) == 1 else "Except as noted, probe"
    against = f"{start} links were ranked against all non-links. " * ("all" in bases)
    return against + how_measured(records, parts[0].title, [metric], brackets=False)


def report_blocks(comparisons: Sequence[Comparison], seconds: pd.DataFrame) -> Iterator[Block]:
    """The whole report. `seconds` has a row for each network and a column for each method."""
    results = comparisons[0].results
    yield (
        "Some links of each network, the probe set, were hidden. Each method learned from the "
        "training links, and was measured by how high it ranked the probe links among non-links: "
        "pairs that are not linked. All methods saw the same splits."
    )
    found = [subset for comparison in comparisons for subset in comparison.subsets()]
    yield Table("", summaries.overview_grid(comparisons), f"Means. {counting(results, found)}")
    for comparison in comparisons:
        yield Heading(metric_title(comparison.metric), 2)
        yield from _means(comparison)
        if len(results.methods) > 1:
            yield Heading("Which differences are real?")
            yield from _ranks(comparison)
            yield from _wins(comparison)
        yield from _headed(Heading("Parameters"), _parameters(results, comparison.metric))
    yield from _headed(Heading("CPU time", 2), _times(comparisons, seconds))
    yield from _headed(Heading("Published values", 2), _published(comparisons))
    yield Heading("Networks", 2)
    yield from _networks(results)


def _headed(heading: Heading, blocks: Iterator[Block]) -> list[Block]:
    content = list(blocks)
    return [heading, *content] if content else []


def _means(comparison: Comparison) -> Iterator[Block]:
    results, metric = comparison.results, comparison.metric
    name, how = metric_title(metric), protocol([results], metric)
    yield f"{meaning(metric)} {how}"
    grid = summaries.results_grid(comparison)
    caption = f"{name} on each network, with the best in bold."
    if any(record.splits > 1 for record in results.records):
        caption = f"{name}: the mean ± its standard error, with the best on each network in bold."
        if len(results.methods) > 1:
            caption += (
                f" {summaries.AHEAD} Significantly above all others; {summaries.LEVEL_WITH_BEST} "
                f"not significantly below the best, {_T_TEST}."
            )
    if grid.totals:
        caption += f" {counting(results, comparison.subsets())}"
    if not results.by_group:
        yield Table(metric, grid, caption, how)
    if results.by_group or len(results.groups) > 1:
        file = metric if results.by_group else f"{metric}-groups"
        yield Table(
            file, summaries.groups_grid(comparison), summaries.groups_caption(comparison), how
        )
    if results.by_group:
        yield Table("", grid, f"Every network. {caption}", folded=True)


def _ranks(comparison: Comparison) -> Iterator[Block]:
    metric = comparison.metric
    found = [x for x in comparison.subsets() if len(x.methods) > 1 and x.size > 1]
    for at, subset in enumerate(found):
        graphs = counted(subset.size, "graph") + f" ({subset.name})" * bool(subset.name)
        caption = f"Mean rank by {metric_title(metric)} over {graphs}; 1 is best. "
        if subset.size >= (needed := graphs_needed(len(subset.methods))):
            caption += (
                "A bar joins methods that Wilcoxon's signed-rank test cannot tell apart at 5%, "
                "after Holm's correction."
            )
        else:
            caption += (
                f"No test is shown: with {len(subset.methods)} methods, Wilcoxon's signed-rank "
                f"test with Holm's correction cannot reach 5% on fewer than {needed} graphs."
            )
        means, own = subset.by_graph(comparison.means), comparison.results.own
        figure = figures.critical_difference(means, subset.title("Mean rank"), own)
        yield picture(f"{metric}-ranks{f'-{at + 1}' * bool(at)}", figure, caption)


def _wins(comparison: Comparison) -> Iterator[Block]:
    results, metric = comparison.results, comparison.metric
    untested = [results.title(record) for record in results.records if record.splits == 1]
    if len(untested) == len(results.records):
        yield "Each network has one split, so no difference on a network can be tested."
        return
    caption = (
        f"Wins/ties/losses by {metric_title(metric)}, over the graphs that both methods ran on. "
        f"A win is a lead that is significant {_T_TEST}, which allows for the overlap between "
        "splits."
    )
    if len(set(results.graphs)) < len(results.records):
        caption += " A graph that is there in several forms is won or lost only if it is in each."
    if untested:
        caption += f" With one split, these could not be tested: {some(untested)}."
    grid = summaries.wins_grid(comparison, results.own or results.methods)
    yield Table(f"{metric}-wins", grid, caption)
    if results.own and len(results.methods) > 2:
        grid = summaries.wins_grid(comparison, results.methods)
        yield Table("", grid, "Wins/ties/losses of every pair of methods.", folded=True)


def _parameters(results: Results, metric: str) -> Iterator[Block]:
    if not (tuned := summaries.tuned_methods(results)):
        return
    if results.settings.tuning == "probe":
        how = f"by {metric_title(metric)} on the probe sets"
    else:
        how = f"most often by {metric_title(results.settings.tuning_metric)} on validation links"
    grids = (f"{method_title(name)}, {summaries.parameters_text(x)}" for name, x in tuned.items())
    usual = " For a group, the commonest is given." * results.by_group
    caption = f"The settings chosen {how}.{usual} Tried: {'; '.join(grids)}."
    yield from sensitivity(results, metric)
    grid = summaries.settings_grid(results, metric)
    yield Table(f"{metric}-settings", grid, caption, folded=len(grid.rows) > _SHORT)


def _times(comparisons: Sequence[Comparison], seconds: pd.DataFrame) -> Iterator[Block]:
    results = comparisons[0].results
    if seconds.isna().all(axis=None):
        return
    what = "CPU seconds for a split, with tuning and measuring"
    columns = [(name, x) for record in results.records for name, x in record.methods.items()]
    on_gpu = dict.fromkeys(method_title(name) for name, x in columns if x.device != "cpu")
    gpu = f" The GPU's time is not counted for {some(on_gpu)}." * bool(on_gpu)
    counts = counting(results, subsets(results, seconds.notna())) * (len(seconds) > 1)
    yield Table("times", summaries.times_grid(results, seconds), f"{what}.{gpu} {counts}")
    for comparison in comparisons:
        both = {"seconds": seconds, "mean": comparison.means}
        points = {
            subset.title("Mean"): pd.DataFrame(
                {k: subset.by_graph(x).mean() for k, x in both.items()}
            )
            for subset in subsets(results, seconds.notna() & comparison.means.notna().to_numpy())
            if len(subset.methods) > 1
        }
        if points:
            caption = (
                f"{metric_title(comparison.metric)} against {what}, both as means over the graphs "
                f"counted in brackets. The grey line is the best to be had in a given time.{gpu}"
            )
            figure = figures.against_time(results, comparison.metric, points)
            yield picture(f"{comparison.metric}-seconds", figure, caption)


def _published(comparisons: Sequence[Comparison]) -> Iterator[Block]:
    results = comparisons[0].results
    everything = published.beside_published(results)
    titles = {record.network: results.title(record) for record in results.records}
    everything["network"] = everything["network"].map(titles)
    for comparison in comparisons:
        metric = comparison.metric
        sources = everything[everything["metric"] == metric].groupby("source", sort=False)
        for at, (source, cells) in enumerate(sources):
            both, caption = published.compared(cells), f"{metric_title(metric)} beside {source}."
            if len(both):
                lr = f" (LR: {published.LR_TOLERANCE})" * ("lr" in set(both["method"]))
                caption += (
                    f" Ours / published: {both['agrees'].sum()} of {counted(len(both), 'cell')} "
                    f"agree within {published.TOLERANCE}{lr}, and any others are in bold."
                )
            if len(both) < len(cells):
                caption += f" {published.RIVALS_NOTE}"
            name = f"{metric}-published{f'-{at + 1}' * bool(at)}"
            yield Table(name, published.comparison_grid(cells), caption)
            if cells["binding"].any():
                caption = f"Our values against {source}. The band is ±{published.TOLERANCE}."
                yield picture("published", figures.against_published(results, both), caption)
        yield from _published_win_rates(comparison)


def _published_win_rates(comparison: Comparison) -> Iterator[Block]:
    results = comparison.results
    theirs = published.published_win_rates(results, comparison.metric)
    if theirs.empty:
        return
    rates = theirs.pivot_table("value", "group", "method", sort=False)
    rates = rates.rename(columns=lambda name: f"{method_title(name)} (published)")
    # Each group's last subset is its smallest, which has the most methods.
    found = {group: comparison.subsets(results.groups[group]) for group in rates.index}
    ours = pd.DataFrame({x: comparison.split_win_rates(y[-1]) for x, y in found.items() if y}).T
    rates = ours.rename(columns=method_title).join(rates)
    rates.loc["Mean of the groups"] = rates.mean(skipna=False)
    rows = [
        summaries.methods_row(group, row.dropna().map("{:.0%}".format), list(rates))
        for group, row in rates.iterrows()
    ]
    caption = (
        f"For context, win rates by {metric_title(comparison.metric)} beside those on Ghasemian et "
        f"al.'s 550 networks in {theirs['source'].iloc[0]}. Theirs are among five methods, on ten "
        "splits of 10% that keep a network connected; stacking is Ghasemian et al.'s, and "
        "stacking+ adds CH, SPM and SBM to it. To match, ours are here the share of single splits "
        "on which a method is best. A rate depends on the rivals, so the two are not like for like."
    )
    yield Table(f"{comparison.metric}-win-rates", Grid(["Group", *rates], rows, totals=1), caption)


def _networks(results: Results) -> Iterator[Block]:
    caption = (
        "Heterogeneity is ⟨k²⟩/⟨k⟩² for the degree k. Consistency is how well one perturbation "
        "recovers a tenth of the links: a rough guide to how predictable a network is. "
        "Links and reciprocity count arcs; the rest ignores direction."
    )
    grid = tables.networks_grid(results)
    if results.by_group:
        sizes = "The networks by group, with their median size and its range."
        yield Table("networks", summaries.sizes_grid(results), sizes)
        yield Table("", grid, f"Every network. {caption}", folded=True)
    else:
        yield Table("networks", grid, f"The networks. {caption}")
