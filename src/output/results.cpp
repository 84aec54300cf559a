#include "output/results.hpp"

#include <set>

#include "assembly/numbering.hpp"
#include "formats/xdmf.hpp"

namespace strutt {
namespace {

Drawing drawing_of(const Model& model) {
  Drawing drawing{.nodes = nodes_by_id(model.mesh)};
  for (Index cell = 0; cell < std::ssize(model.set_of_cell); ++cell) {
    if (model.element_of(cell) != nullptr) drawing.cells.push_back(cell);
  }
  std::set<Index> points;
  for (const Link& link : model.links) {
    if (link.first != ground) drawing.lines.push_back({link.first, link.second});
  }
  // Where there are elements, dots for the masses would only hide them.
  for (Index node = 0; drawing.cells.empty() && node < model.mesh.node_count(); ++node) points.insert(node);
  for (const Constraint& constraint : model.constraints) points.insert(constraint.master);
  drawing.points.assign(points.begin(), points.end());
  return drawing;
}

MeshPicture picture_of(const Job& job, const Drawing& drawing) {
  std::set<Index> supports;
  for (Index node = 0; node < job.model.mesh.node_count(); ++node) {
    if ((job.model.fixed[node] & job.kinematics.dofs_at(node)).any()) supports.insert(node);
  }
  for (const Link& link : job.model.links) {
    if (link.first == ground) supports.insert(link.second);
  }
  std::vector<Index> trusses;
  for (const ElementSet& set : job.model.elements) {
    if (std::holds_alternative<Truss>(set.element)) trusses.insert(trusses.end(), set.cells.begin(), set.cells.end());
  }
  return {job.model.mesh, drawing, {supports.begin(), supports.end()}, trusses};
}

}  // namespace

Results::Results(const Job& the_job, const std::filesystem::path& deck, const std::vector<std::string>& overrides,
                 OutputFolder the_folder)
    : RunFiles({the_job.model.title, deck, overrides, the_job.model.units, the_job.resolved_deck},
               std::move(the_folder)),
      job(the_job),
      drawing(drawing_of(job.model)),
      picture(picture_of(job, drawing)) {
  write_drawing(store, "mesh", job.model.mesh, drawing);
}

AnalysisOutput AnalysisOutput::open(Results& results, const Analysis& analysis) {
  return {results, analysis, analysis.name, results.start_analysis(analysis.name, analysis.type)};
}

}  // namespace strutt
