"""The steps that raise a partition's modularity: local moving, refinement and aggregation.

They follow Traag, Waltman and van Eck (2019). A node gains `links − price × strength × size` by
joining a group: its edges' weight into the group, less what chance would give. A group's size is
its members' summed strength. Codes are unsigned, which spares numba a test at every look-up.
"""

from typing import NamedTuple

import numpy as np

from bench.numerics.compute import inlined, kernel, step
from bench.numerics.simd import prefetch

_AGAIN = 2**31  # A flag on a group's code: an earlier edge has led to that group already.


class Network(NamedTuple):
    """A symmetric graph without loops. Weights are whole numbers, so that sums never drift."""

    starts: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    strengths: np.ndarray
    """The weight of each node's edges, with those that aggregation has put inside it."""


@inlined
def _uniform(random: np.ndarray) -> float:
    """The next number in [0, 1) of SplitMix64, whose state is the array's one entry."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (random[0] ^ random[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@step
def _shuffle_into(order: np.ndarray, random: np.ndarray) -> None:
    for node in range(len(order)):
        place = int(_uniform(random) * (node + 1))
        order[node] = order[place]
        order[place] = node


@kernel
def singletons(nodes: int) -> np.ndarray:
    groups = np.empty(nodes, np.uint32)
    for node in range(nodes):
        groups[node] = node
    return groups


@kernel
def _renumber(groups: np.ndarray) -> int:
    """Code the groups by first appearance, and count them."""
    codes, count = np.zeros(len(groups), np.uint32), 0
    for node, group in enumerate(groups):
        if not codes[group]:
            count += 1
            codes[group] = count
        groups[node] = codes[group] - 1
    return count


@inlined
def _tally(
    network: Network, node: int, groups: np.ndarray, links: np.ndarray, met: np.ndarray, count: int
) -> int:
    """Add a node's edges to its `links` by group, and list new groups after `count` in `met`."""
    end = count
    for edge in range(network.starts[node], network.starts[node + 1]):
        group = groups[network.targets[edge]]
        met[np.uint64(end)] = group | _AGAIN * (links[group] != 0)
        links[group] += network.weights[edge]
        end += 1
    # Repeats are dropped in a second loop, so that no edge of the first waits for the one before.
    for index in range(np.uint64(count), np.uint64(end)):
        group = met[index]
        met[np.uint64(count)] = group
        count += group < _AGAIN
    return count


@inlined
def _look_ahead(network: Network, order: np.ndarray, place: int, end: int) -> None:
    """Prefetch the edges of the next nodes, since their random order defeats the cache."""
    prefetch(network.starts, order[min(place + 8, end - 1)])
    start = network.starts[order[min(place + 3, end - 1)]]
    for line in range(3):
        prefetch(network.targets, start + 16 * line)
    for line in range(5):
        prefetch(network.weights, start + 8 * line)


@kernel
def _weigh(network: Network, clusters: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each cluster's size; each node's links within its cluster, and their lead over its others."""
    sizes = np.zeros(len(clusters), np.int64)
    inside, leads = np.empty_like(sizes), np.empty_like(sizes)
    for node, home in enumerate(clusters):
        sizes[home] += network.strengths[node]
        within = total = 0
        for edge in range(network.starts[node], network.starts[node + 1]):
            within += network.weights[edge] * (clusters[network.targets[edge]] == home)
            total += network.weights[edge]
        inside[node], leads[node] = within, 2 * within - total
    return sizes, inside, leads


@kernel
def _move_nodes(network: Network, clusters: np.ndarray, price: float, random: np.ndarray) -> bool:
    """Move nodes to their best clusters, and return whether any moved.

    A node is visited again only when a neighbour has moved to another cluster than its own. `leads`
    never overstates how far its links at home exceed those to any other cluster, so a node whose
    lead covers the price of staying is passed over without reading its edges.
    """
    nodes, moved = len(clusters), False
    sizes, _, leads = _weigh(network, clusters)
    links, met = np.zeros(nodes, np.int64), np.empty(nodes, np.uint32)
    vacant, taken = singletons(nodes), 0
    for cluster in clusters:
        taken = max(taken, cluster + 1)
    queue, queued = np.empty(2 * nodes + 1, np.uint32), np.full(nodes, True)
    _shuffle_into(queue[:nodes], random)
    head, tail = 0, nodes
    while head < tail:
        if head == nodes:
            for place in range(head, tail):
                queue[place - nodes] = queue[place]
            head, tail = 0, tail - nodes
        _look_ahead(network, queue, head, tail)
        node = queue[head]
        head += 1
        queued[node] = False
        home, strength = clusters[node], network.strengths[node]
        rent = price * strength * (sizes[home] - strength)
        if leads[node] >= rent:
            continue

        count = _tally(network, node, clusters, links, met, 0)
        best, best_gain = home, links[home] - rent
        if best_gain < 0:
            best, best_gain = vacant[taken], 0.0
        for index in range(count):
            gain = links[met[index]] - price * strength * sizes[met[index]]
            best, best_gain = met[index] if gain > best_gain else best, max(gain, best_gain)
        own, links[best], rival = links[best], 0, 0
        for index in range(count):
            rival, links[met[index]] = max(rival, links[met[index]]), 0
        leads[node] = own - rival
        if best == home:
            continue

        moved, clusters[node] = True, best
        taken += sizes[best] == 0
        sizes[best] += strength
        sizes[home] -= strength
        if sizes[home] == 0:
            taken -= 1
            vacant[taken] = home
        for edge in range(network.starts[node], network.starts[node + 1]):
            other = network.targets[edge]
            joined, left = clusters[other] == best, clusters[other] == home
            leads[other] += network.weights[edge] * (2 * joined - left - 1)
            wakes = not (joined | queued[other])
            queue[np.uint64(tail)] = other
            tail += wakes
            queued[other] |= wakes
    return moved


@kernel
def _refine(
    network: Network, clusters: np.ndarray, price: float, temperature: float, random: np.ndarray
) -> np.ndarray:
    """Grow well-connected parts within the clusters. Each has the code of its first node.

    A lone node joins a part with odds exp(gain / temperature). `inside` holds each part's links to
    the rest of its cluster.
    """
    nodes = len(clusters)
    cluster_sizes, inside, _ = _weigh(network, clusters)
    parts, sizes = singletons(nodes), network.strengths.copy()
    links, met = np.zeros(nodes, np.int64), np.empty(nodes, np.uint32)
    gains, order = np.empty(nodes), np.empty(nodes, np.uint32)
    _shuffle_into(order, random)
    for place, node in enumerate(order):
        _look_ahead(network, order, place, nodes)
        home, strength = clusters[node], network.strengths[node]
        whole = cluster_sizes[home]
        if sizes[node] > strength or inside[node] < price * strength * (whole - strength):
            continue
        count, best_gain = _tally(network, node, parts, links, met, 0), 0.0
        for index in range(count):
            part = met[index]
            chance = price * sizes[part]
            fit = (clusters[part] == home) & (inside[part] >= chance * (whole - sizes[part]))
            gains[index] = links[part] - chance * strength if fit else -1.0
            best_gain = max(best_gain, gains[index])

        hopeless = max(best_gain - 20 * temperature, 0.0)  # Odds of under e^−20 are left out.
        chosen, shared, total = node, 0, np.exp(-best_gain / temperature) if not hopeless else 0.0
        for index in range(count):
            part = met[index]
            if gains[index] >= hopeless:
                odds = np.exp((gains[index] - best_gain) / temperature)
                total += odds
                if _uniform(random) * total < odds:
                    chosen, shared = part, links[part]
            links[part] = 0
        if chosen != node:
            parts[node] = chosen
            sizes[chosen] += strength
            inside[chosen] += inside[node] - 2 * shared
    return parts


@kernel
def _aggregate(network: Network, parts: np.ndarray, n_parts: int) -> Network:
    """The network with a node for each part."""
    nodes, room = len(parts), min(len(network.targets), n_parts * n_parts)
    ends, order = np.zeros(n_parts + 1, np.int64), np.empty(nodes, np.uint32)
    for part in parts:
        ends[part + 1] += 1
    for part in range(n_parts):
        ends[part + 1] += ends[part]
    for node, part in enumerate(parts):
        order[ends[part]] = node
        ends[part] += 1

    starts, strengths = np.zeros(n_parts + 1, np.uint32), np.zeros(n_parts, np.int64)
    targets, weights = np.empty(room + nodes, np.uint32), np.empty(room, np.int64)
    links, count, place = np.zeros(n_parts, np.int64), 0, 0
    for part in range(n_parts):
        links[part] = 1  # As if met already, so that it gets no loop.
        while place < ends[part]:
            _look_ahead(network, order, place, nodes)
            count = _tally(network, order[place], parts, links, targets, count)
            strengths[part] += network.strengths[order[place]]
            place += 1
        starts[part + 1], links[part] = count, 0
        for edge in range(starts[part], starts[part + 1]):
            weights[edge], links[targets[edge]] = links[targets[edge]], 0
    return Network(starts, targets[:count], weights[:count], strengths)


@kernel
def improve(
    network: Network, membership: np.ndarray, price: float, temperature: float, random: np.ndarray
) -> bool:
    """One iteration of Leiden, or of Louvain if `temperature` is 0. Returns whether a node moved.

    `membership` is changed in place. It holds singletons, or the last iteration's result.
    """
    clusters, places, changed = membership.copy(), singletons(len(membership)), False
    while True:
        changed |= _move_nodes(network, clusters, price, random)
        if not (changed or temperature):  # Louvain would only repeat its last iteration.
            return False
        parts = clusters.copy()
        n_parts = _renumber(parts)
        if n_parts == len(clusters):
            break
        if temperature:
            refined = _refine(network, clusters, price, temperature, random)
            n_refined = _renumber(refined)
            if n_refined < len(clusters):
                parts, n_parts = refined, n_refined
        network = _aggregate(network, parts, n_parts)
        _renumber(clusters)
        coarser = np.empty(n_parts, np.uint32)
        for node, part in enumerate(parts):
            coarser[part] = clusters[node]
        for cell, place in enumerate(places):
            places[cell] = parts[place]
        clusters = coarser
    for cell, place in enumerate(places):
        membership[cell] = place
    return changed
