"""What the points know of a work tree: its latest scan, and the tools' writes since."""

from recovery.restore.points import BEFORE_A_TOOL, STAGED, Copy, Point, Series


class Known:
    def __init__(self, series: Series) -> None:
        writes: list[Point] = []
        self.scan = Point()
        for point in series.points():
            if point.is_scan:
                self.scan = point
                break
            if point.reason != STAGED:
                writes.insert(0, point)
        self.has_writes = bool(writes)
        self.set_aside = self.scan.set_aside
        # The newest point that names each uncommitted file.
        self.holders = dict.fromkeys((*self.scan.copies, *self.scan.skipped), self.scan)
        # Each file that a tool found changed: its path, its holder, and the point from then.
        self.found_changed: list[tuple[str, Point, Point]] = []
        for point in writes:
            for path in point.paths:
                self._note_write(path, point)

    def copy(self, path: str) -> Copy | None:
        holder = self.holders.get(path)
        return holder.copies.get(path) if holder else None

    def _note_write(self, path: str, point: Point) -> None:
        holder = self.holders.pop(path, None)
        has_changed = holder is not None and holder.state_of(path) != point.state_of(path)
        if holder and has_changed and point.reason in BEFORE_A_TOOL:
            self.found_changed.append((path, holder, point))
        if path not in point.deleted:
            self.holders[path] = point


def as_of(points: list[Point], point: Point, present: Point) -> Point:
    """Return the whole work tree as it was at a point, as far as that is known.

    A tool's point lists only its own files. The others are as the next scan found them, less
    what tools wrote in between. `points` are the series' own, newest first.
    """
    if point.is_scan or point.reason == STAGED:
        return point
    later = [one for one in reversed(points) if one.number > point.number]
    scan = next((one for one in later if one.is_scan), present)
    writes = [one for one in later if one.number < scan.number or scan is present]
    end = points[0].number + 1 if scan is present else scan.number
    if len(writes) != end - point.number - 1 or not scan.is_whole:  # Some were pruned.
        return point
    whole = Point()
    vars(whole).update(vars(point), is_whole=True, heads=scan.heads, marks={})
    whole.copies, whole.skipped = dict(scan.copies), dict(scan.skipped)
    whole.deleted = list(scan.deleted)
    written = [(path, one) for one in writes if one.reason != STAGED for path in one.paths]
    sources = dict(reversed(written))
    for path, first in sources.items():
        if first.reason not in BEFORE_A_TOOL:  # An earlier point has what that write replaced.
            earlier = (one for one in points if one.number <= point.number)
            sources[path] = next((one for one in earlier if path in one.paths), first)
    sources |= dict.fromkeys(point.paths, point)
    for path, source in sources.items():
        whole.take(path, source)
    return whole
