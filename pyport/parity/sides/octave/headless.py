"""Stand-ins that let users' Octave code run with no screen and nobody at the keyboard."""

from pathlib import Path

from pyport.parity.sides.octave import guard

# These draw or wait, and compute nothing. Each does nothing and returns 0.5 as a handle.
SILENT = """
    annotation area axes box camlight camorbit campos camroll camtarget camup camva camzoom cla
    clabel clc clf close colorbar comet comet3 compass daspect datetick dbstop drawnow errorbar
    errordlg ezcontour ezcontourf ezmesh ezmeshc ezplot ezplot3 ezpolar ezsurf ezsurfc feather
    figure fill fill3 gca gcf grid helpdlg hggroup hgsave hidden hold image imagesc imshow kbhit
    legend light lightangle lighting line linkaxes loglogerr material mesh meshc meshz more msgbox
    newplot orient pan patch pause pbaspect pcolor pie pie3 plotmatrix plotyy polar print quiver
    quiver3 rectangle refresh ribbon rotate rotate3d saveas savefig scatter scatter3 semilogxerr
    semilogyerr shading shg slice spy stem3 streamline subplot surf surface surfc surfl tetramesh
    text title trimesh triplot trisurf uicontrol uimenu uiwait view waitbar waitfor
    waitforbuttonpress warndlg waterfall whitebg xlabel xtickangle xticklabels xticks ylabel
    ytickangle yticklabels yticks zlabel zoom ztickangle zticklabels zticks
"""
# Only MATLAB has these, so they come last on the path, after any of the user's with such a name.
MATLAB_ONLY = """
    bar3 colororder exportgraphics histogram nexttile polarplot sgtitle subtitle tiledlayout xline
    xtickformat yline ytickformat yyaxis
"""
# With this many outputs, Octave's own function returns numbers and draws nothing.
COMPUTES = {
    **dict.fromkeys(["hist", "peaks", "sphere", "cylinder", "ellipsoid"], 1),
    **dict.fromkeys(["stairs", "bar", "barh", "rose", "fplot"], 2),
}
# The first output of these comes from this expression.
RESULTS = {
    "xlim": "pyport_limits(1, varargin)",
    "ylim": "pyport_limits(2, varargin)",
    "zlim": "pyport_limits(3, varargin)",
    "caxis clim": "pyport_limits(4, varargin)",
    "axis": "pyport_limits(1:2, varargin)",
    "colormap": "pyport_colormap(varargin)",
}
RESULTS_IF_ASKED = {
    "plot semilogx semilogy loglog stem": "pyport_curves(varargin, 2)",
    "plot3": "pyport_curves(varargin, 3)",
    "contour contourf contour3": "pyport_contours(varargin)",
}
FORBIDDEN = {
    "input keyboard menu yes_or_no ginput gtext inputdlg listdlg questdlg uigetfile uiputfile": (
        "pyport:stop",
        "waits for someone to answer",
    ),
    "exit quit": ("pyport:exit", "would end Octave"),
}

HANDLE = 0.5  # what each stand-in returns for one
DRAWING = " ".join([SILENT, MATLAB_ONLY, *RESULTS_IF_ASKED])

_HANDLES = f"varargout(1:nargout) = {{{HANDLE}}};"
_REAL = "[varargout{{1:nargout}}] = feval(pyport_real('{name}'), varargin{{:}});"
# The root object, 0, is real: setappdata and oct2py depend on it.
_PROPERTIES = """if isnumeric(varargin{{1}}) && isequal(varargin{{1}}, 0)
  [varargout{{1:nargout}}] = builtin('{name}', varargin{{:}});
elseif nargout && nargin == 2 && any(strcmpi(varargin{{2}}, {{'xlim', 'ylim', 'zlim', 'clim'}}))
  varargout = {{feval(lower(varargin{{2}}))}};
else
  varargout(1:nargout) = {{[0.5 0.5 0.5 0.5]}};
end"""


def write_stubs(folder: Path) -> None:
    """The folders that pyport_prepare.m and pyport_enter.m put on the path."""
    last = dict.fromkeys(MATLAB_ONLY.split(), _HANDLES)
    for part, bodies in {"first": _bodies(), "last": last, "guard": guard.bodies()}.items():
        (folder / part).mkdir(parents=True)
        for name, body in bodies.items():
            code = f"function varargout = {name}(varargin)\n{body}\nend\n"
            (folder / part / f"{name}.m").write_text(code)
    (folder / "real.txt").write_text(" ".join([*COMPUTES, "delete"]))


def _bodies() -> dict[str, str]:
    bodies = dict.fromkeys(SILENT.split(), _HANDLES)
    bodies |= {name: _PROPERTIES.format(name=name) for name in ("get", "set")}
    bodies["delete"] = f"if ~isnumeric(varargin{{1}})\n{_REAL.format(name='delete')}\nend"
    for name, outputs in COMPUTES.items():
        bodies[name] = f"if nargout >= {outputs}\n{_REAL.format(name=name)}\nelse\n{_HANDLES}\nend"
    for names, result in RESULTS.items():
        bodies |= dict.fromkeys(names.split(), f"varargout = {{{result}}}(1:nargout);")
    for names, result in RESULTS_IF_ASKED.items():
        bodies |= dict.fromkeys(names.split(), f"if nargout\nvarargout = {{{result}, 0.5}};\nend")
    for names, (identifier, why) in FORBIDDEN.items():
        bodies |= {
            name: f"error('{identifier}', 'calls {name}, which {why}');" for name in names.split()
        }
    return bodies
