{% macro at(box) %}HPOS="{{ box.left }}" VPOS="{{ box.top }}" WIDTH="{{ box.width }}" HEIGHT="{{ box.height }}"{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.loc.gov/standards/alto/ns-v4# http://www.loc.gov/standards/alto/v4/alto-4-3.xsd">
<Description>
<MeasurementUnit>pixel</MeasurementUnit>
<sourceImageInformation><fileName>{{ title }}</fileName></sourceImageInformation>
<Processing ID="reading"><processingSoftware><softwareName>inkread</softwareName><softwareVersion>{{ version }}</softwareVersion></processingSoftware></Processing>
</Description>
<Layout>
{% for page in pages %}
{% set grid, number = grid_of(page), loop.index %}
<Page ID="page{{ number }}" PHYSICAL_IMG_NR="{{ number }}" WIDTH="{{ grid(grid.extent).width }}" HEIGHT="{{ grid(grid.extent).height }}">
<PrintSpace {{ at(grid(grid.extent)) }}>
{% for paragraph in page.paragraphs %}
<TextBlock ID="page{{ number }}-block{{ loop.index }}" {{ at(grid(paragraph.box)) }}>
{% for line in paragraph.lines %}
<TextLine {{ at(grid(line.box)) }}>
{% for word in line.words %}
<String CONTENT="{{ word.text }}" WC="{{ '%.3f' % word.confidence }}" {{ at(grid(word.box)) }}>{% for other in word.alternatives[:3] %}<ALTERNATIVE>{{ other.text }}</ALTERNATIVE>{% endfor %}</String>{% if not loop.last %}<SP/>{% endif +%}
{% endfor %}
</TextLine>
{% endfor %}
</TextBlock>
{% endfor %}
</PrintSpace>
</Page>
{% else %}
<Page ID="page1" PHYSICAL_IMG_NR="1"/>
{% endfor %}
</Layout>
</alto>
