// Charts that are laid out along the chapters, shape by shape.
"use strict";

const box = (x, y, width, height, tint, opacity, r = 0) => {
  return { type: "rect", shape: { x, y, width, height, r }, style: { fill: colour(tint), opacity } };
};

/**
 * A series that draws `shapes(grid, item)` for each item. `about(item)` is its tooltip, and a click's `data` has its
 * `at` or `href`. Without `about`, it is only a backdrop.
 */
const shapeSeries = (items, shapes, about, group = {}) => ({
  type: "custom",
  silent: !about,
  data: items.map(({ at, href }) => ({ value: [0, 0], at, href })),
  renderItem: ({ coordSys, dataIndex }) => ({ type: "group", children: shapes(coordSys, items[dataIndex]), ...group }),
  tooltip: { show: Boolean(about), formatter: ({ dataIndex }) => about(items[dataIndex]) },
});

/** A grid whose margins stay as given, so that charts line up with one another whatever their labels. */
const frame = (margins) => ({ right: 16, top: 0, outerBoundsMode: "none", ...margins });
