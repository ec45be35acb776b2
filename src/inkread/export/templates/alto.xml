{% macro at(box) %}HPOS="{{ box.left }}" VPOS="{{ box.top }}" WIDTH="{{ box.width }}" HEIGHT="{{ box.height }}"{% endmacro %}
{% macro text(name, kind, lines, grid) %}
<TextBlock ID="{{ name }}" TAGREFS="{{ kind }}" {{ at(grid(together(lines).box)) }}>
{% for line in lines if line.words %}
<TextLine {{ at(grid(line.box)) }}>
{% for word in line.words %}
<String CONTENT="{{ word.text }}" WC="{{ '%.3f' % word.confidence }}" {{ at(grid(word.box)) }}>{% for other in word.alternatives[:3] %}<ALTERNATIVE>{{ other.text }}</ALTERNATIVE>{% endfor %}</String>{% if not loop.last %}<SP/>{% endif +%}
{% endfor %}
</TextLine>
{% endfor %}
</TextBlock>
{% for passage in lines|sum("unread", ()) %}
<Illustration ID="{{ name }}-unread{{ loop.index }}" TYPE="unread" {{ at(grid(passage.box)) }}/>
{% endfor %}
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-3.xsd">
<Description>
<MeasurementUnit>pixel</MeasurementUnit>
<sourceImageInformation><fileName>{{ title }}</fileName></sourceImageInformation>
<Processing ID="reading"><processingSoftware><softwareName>inkread</softwareName><softwareVersion>{{ version }}</softwareVersion></processingSoftware></Processing>
</Description>
<Tags>
{% for kind in kinds %}
<StructureTag ID="{{ kind }}" LABEL="{{ kind }}"/>
{% endfor %}
</Tags>
<Layout>
{% for page in pages %}
{% set grid, number = grid_of(page), loop.index %}
<Page ID="page{{ number }}" PHYSICAL_IMG_NR="{{ number }}" WIDTH="{{ grid(grid.extent).width }}" HEIGHT="{{ grid(grid.extent).height }}">
<PrintSpace {{ at(grid(grid.extent)) }}>
{% for block in page.blocks %}
{% set name = "page%d-block%d" % (number, loop.index) %}
{% if block.kind == "table" %}
<ComposedBlock ID="{{ name }}" TYPE="table" TAGREFS="table" {{ at(grid(block.box)) }}>
{% for row in block.rows %}
{% set row_name = "%s-row%d" % (name, loop.index) %}
{% for cell in row %}
{{ text("%s-column%d" % (row_name, loop.index), "table", block.lines[cell[0]:cell[-1] + 1], grid) if cell -}}
{% endfor %}
{% endfor %}
</ComposedBlock>
{% else %}
{% if block.drawing %}
<Illustration ID="{{ name }}-ink" TYPE="drawing" {{ at(grid(block.drawing.box)) }}/>
{% endif %}
{{ text(name, block.kind, block.lines, grid) if block.lines -}}
{% endif %}
{% endfor %}
</PrintSpace>
</Page>
{% else %}
<Page ID="page1" PHYSICAL_IMG_NR="1"/>
{% endfor %}
</Layout>
</alto>
