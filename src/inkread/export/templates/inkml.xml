<?xml version="1.0" encoding="UTF-8"?>
<ink xmlns="http://www.w3.org/2003/InkML">
<annotation type="source">{{ title }}</annotation>
<definitions>
<brush xml:id="highlighter"><brushProperty name="rasterOp" value="maskPen"/><brushProperty name="color" value="#FFFC00"/></brush>
<brush xml:id="eraser"><brushProperty name="color" value="#FFFFFF"/></brush>
</definitions>
{% for page, strokes in pages %}
{% set name = "p%d-s" % loop.index %}
{% for number, brush, points in strokes %}
<trace xml:id="{{ name }}{{ number }}"{% if brush %} brushRef="#{{ brush }}"{% endif %}>{{ points }}</trace>
{% endfor %}
<traceGroup>
<annotation type="level">page</annotation>
{% for line in page.lines if line.words %}
<traceGroup>
<annotation type="level">line</annotation>
<annotation type="transcription">{{ line.text }}</annotation>
{% for word in line.words %}
<traceGroup>
<annotation type="level">word</annotation>
<annotation type="transcription">{{ word.text }}</annotation>
<annotation type="confidence">{{ '%.3f' % word.confidence }}</annotation>
{% for part in word.parts %}
<traceView traceDataRef="#{{ name }}{{ part.stroke }}" from="{{ part.start + 1 }}" to="{{ part.stop }}"/>
{% endfor %}
</traceGroup>
{% endfor %}
</traceGroup>
{% endfor %}
</traceGroup>
{% endfor %}
</ink>
