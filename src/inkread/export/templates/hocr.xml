{% macro at(node, grid) %}title="bbox {{ grid(node.box)|join(' ') }}"{% endmacro %}
{% macro lines(tag, lines, grid) %}
<{{ tag }} class="ocr_par" {{ at(together(lines), grid) }}>
{% for line in lines %}
<span class="ocr_line" {{ at(line, grid) }}>
{% for word in line.pieces %}
{% if word.text is defined %}
<span class="ocrx_word" title="bbox {{ grid(word.box)|join(' ') }}; x_wconf {{ (100 * word.confidence)|round|int }}">{{ word.text }}</span>
{% else %}
<span class="ocr_glyphs" {{ at(word, grid) }}></span>
{% endif %}
{% endfor %}
</span>
{% endfor %}
</{{ tag }}>
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title>{{ title }}</title>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
<meta name="ocr-system" content="inkread {{ version }}"/>
<meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_table ocr_display ocr_linedrawing ocr_par ocr_line ocr_glyphs ocrx_word"/>
</head>
<body>
{% for page in pages %}
{% set grid = grid_of(page) %}
<div class="ocr_page" title="bbox {{ grid(grid.extent)|join(' ') }}; ppageno {{ loop.index0 }}">
{% for block in page.blocks %}
{% if block.kind == "heading" %}
{{ lines("h%d" % block.level, block.lines, grid) -}}
{% elif block.kind == "list" %}
<ul class="ocr_carea" {{ at(block, grid) }}>
{% for item in block.items %}
{{ lines("li", block.lines[item.lines[0]:item.lines[-1] + 1], grid) -}}
{% endfor %}
</ul>
{% elif block.kind == "table" %}
<table class="ocr_table" {{ at(block, grid) }}>
{% for row in block.rows %}
<tr>{% for cell in row %}<td>{{ lines("p", block.lines[cell[0]:cell[-1] + 1], grid) if cell }}</td>{% endfor %}</tr>
{% endfor %}
</table>
{% elif block.kind == "paragraph" %}
{{ lines("p", block.lines, grid) -}}
{% else %}
<div class="{{ 'ocr_display' if block.kind == 'formula' else 'ocr_linedrawing' }}" {{ at(block, grid) }}>
{{ lines("p", block.lines, grid) if block.lines -}}
</div>
{% endif %}
{% endfor %}
</div>
{% endfor %}
</body>
</html>
