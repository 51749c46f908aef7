"""The page of `train --report`: each label's peaks, the graph, and how well it gives clips back."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from face_behaviour.animation import channels
from face_behaviour.animation.layers.constraints import Constraints
from face_behaviour.avatars.picture import paint
from face_behaviour.core.arrays import Floats
from face_behaviour.face import anatomy
from face_behaviour.files.text import PathLike
from face_behaviour.graph.model import REST, MotionGraph
from face_behaviour.graph.training.train import Prepared
from face_behaviour.studies.figures.graph import Resynthesis, figures, resynthesise, summary
from face_behaviour.studies.reports.page import Page, literal

_MOST_PEAKS_DRAWN = 24  # of each label
_MOST_CURVES = 4  # for each label
_PORTRAIT = 136  # pixels


def write_report(graph: MotionGraph, prepared: Prepared, path: PathLike) -> None:
    """Write the page for a graph and the samples that were just added to it."""
    held, moves = summary(graph), list(resynthesise(graph, prepared.samples))
    page = Page("Motion graph")
    page.text(f"{held['clips']} clips of {held['space']}, with {held['poses']} poses.")
    page.table("label", held["labels"])
    page.table("region", held["regions"])
    if prepared.left_out:
        page.text("Left out", "h2")
        page.bullets(prepared.left_out)

    page.text("Peaks", "h2")
    page.text("A face that does not look like its label points to a wrong label or peak frame.")
    constraints = Constraints(graph.space.rig)
    for label in held["labels"]:
        page.text(label, "h3")
        for peak in [peak for peak in graph.peaks if peak.label == label][:_MOST_PEAKS_DRAWN]:
            face = channels.from_poses(graph.pose(peak)[None], graph.space)[0]
            picture = paint(constraints.frame(0.0, face), _PORTRAIT, rest=graph.space.rig.neutral)
            page.picture(picture, peak.clip)

    page.text("The graph", "h2")
    page.text(
        "Each region's nodes along their two main directions. Large dots are peaks, black dots are "
        "nodes that several labels share, and the cross is the face at rest."
    )
    page.plot(_regions(graph), "The nodes and edges of each region")

    page.text("Recorded and synthesised", "h2")
    page.text(
        "How far the landmark that moves most is from rest, in clips that are synthesised again "
        "from the graph without noise. Errors are means over all landmarks, in % of face width."
    )
    page.plot(_curves(graph, moves), "Recorded and synthesised motion of some clips of each label")
    page.table("figure", {name: {"value": value} for name, value in figures(graph, moves).items()})
    page.save(path)


def _regions(graph: MotionGraph) -> Figure:
    labels, of_peak = np.unique([peak.label for peak in graph.peaks], return_inverse=True)
    rows = -(-(len(graph.regions) + 1) // 3)
    figure = Figure((11, 3.4 * rows), constrained_layout=True)
    plots = figure.subplots(rows, 3).ravel()
    for index, ((name, region), plot) in enumerate(zip(graph.regions.items(), plots, strict=False)):
        _, axes = np.linalg.eigh(region.poses.T @ region.poses)
        places = region.poses @ axes[:, [-1, -2]]
        plot.add_collection(
            LineCollection(list(places[region.edges]), colors="0.8", lw=0.6, zorder=0)
        )
        passes = np.zeros((len(places), len(labels)), dtype=bool)
        passes[region.members[:, 0], of_peak[region.members[:, 1]]] = True
        apexes = np.array([peak.nodes[index] for peak in graph.peaks])
        for number in range(len(labels)):
            plot.scatter(*places[passes[:, number]].T, s=5, color=f"C{number}")
            plot.scatter(*places[apexes[of_peak == number]].T, s=30, color=f"C{number}")
        plot.scatter(*places[passes.sum(axis=1) > 1].T, s=6, color="black")
        plot.scatter(*places[REST], s=120, marker="+", color="red")
        plot.set_title(name)
    for number, label in enumerate(labels):
        plots[len(graph.regions)].scatter([], [], color=f"C{number}", label=literal(label))
    plots[len(graph.regions)].legend(loc="center", frameon=False)
    for plot in plots:
        plot.set_axis_off()
    return figure


def _curves(graph: MotionGraph, moves: Sequence[Resynthesis]) -> Figure:
    labels = sorted({move.label for move in moves})
    figure = Figure((11, 0.4 + 1.8 * len(labels)), constrained_layout=True)
    plots = figure.subplots(len(labels), _MOST_CURVES, squeeze=False)

    def distances(poses: Floats) -> Floats:
        moved = graph.space.displacements(poses).reshape(len(poses), -1, 3)
        return np.asarray(np.linalg.norm(moved, axis=2) / anatomy.MILLIMETRE)

    for label, row in zip(labels, plots, strict=True):
        own = [move for move in moves if move.label == label]
        row[0].set_ylabel(f"{literal(label)}, mm")
        for plot, move in zip(row, own, strict=False):
            most = distances(move.cleaned[-1:])[0].argmax()
            plot.plot(
                move.times, distances(move.aligned)[:, most], ".", color="0.6", label="recorded"
            )
            plot.plot(move.times, distances(move.synthesised)[:, most], label="synthesised")
            plot.set_title(literal(move.name), fontsize=9)
        for plot in row[len(own) :]:
            plot.set_axis_off()
    plots[0, 0].legend(frameon=False, fontsize=8)
    plots[-1, 0].set_xlabel("seconds")
    return figure
