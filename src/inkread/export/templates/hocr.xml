<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title>{{ title }}</title>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
<meta name="ocr-system" content="inkread {{ version }}"/>
<meta name="ocr-capabilities" content="ocr_page ocr_par ocr_line ocrx_word"/>
</head>
<body>
{% for page in pages %}
{% set grid = grid_of(page) %}
<div class="ocr_page" title="bbox {{ grid(grid.extent)|join(' ') }}; ppageno {{ loop.index0 }}">
{% for paragraph in page.paragraphs %}
<p class="ocr_par" title="bbox {{ grid(paragraph.box)|join(' ') }}">
{% for line in paragraph.lines %}
<span class="ocr_line" title="bbox {{ grid(line.box)|join(' ') }}">
{% for word in line.words %}
<span class="ocrx_word" title="bbox {{ grid(word.box)|join(' ') }}; x_wconf {{ (100 * word.confidence)|round|int }}">{{ word.text }}</span>
{% endfor %}
</span>
{% endfor %}
</p>
{% endfor %}
</div>
{% endfor %}
</body>
</html>
