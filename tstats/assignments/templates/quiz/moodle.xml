<?xml version="1.0" encoding="UTF-8"?>
{# Moodle's texts are HTML inside XML, so plain text is escaped twice. #}
{% macro answer(text, verdict, tolerance=None) %}
<answer fraction="{{ 100 if verdict.outcome == 'right' else 0 }}" format="html">
      <text>{{ text|e|forceescape }}</text>
      <feedback format="html"><text>{{ verdict.message|e|forceescape }}</text></feedback>
      {% if tolerance %}
      <tolerance>{{ tolerance }}</tolerance>
      {% endif %}
    </answer>
{%- endmacro %}
{% set types = {"written": "essay", "choice": "multichoice", "number": "numerical", "interval": "cloze"} %}
<quiz>
{% for items in bank %}
  <question type="category">
    <category><text>{{ title }}/{{ items[0].group|replace("/", "-") }}</text></category>
  </question>
  {% for item in items %}
  <question type="{{ types[item.kind] }}">
    <name><text>{{ item.name }}</text></name>
    <questiontext format="html"><text>{% filter forceescape %}
{% if item.kind == "interval" %}
{{ inert(item.html())|safe }}
<p>{{ item.advice }}</p>
<p>From {{ box(item, 0)|safe }} to {{ box(item, 1)|safe }}</p>
{% else %}
{{ item.html()|safe }}
{% if item.kind == "number" %}
<p>{{ item.advice }}</p>
{% endif %}
{% endif %}
    {% endfilter %}</text></questiontext>
    <defaultgrade>{{ "%g" % item.exercise.points }}</defaultgrade>
    {% if item.kind == "written" %}
    <graderinfo format="html"><text>&lt;pre&gt;{{ item.exercise.rubric|e|forceescape }}&lt;/pre&gt;</text></graderinfo>
    {% elif item.kind == "choice" %}
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    {% for letter, option in item.question.options.items() %}
    {{ answer(option, item.question.verdicts[letter]) }}
    {% endfor %}
    {% elif item.kind == "number" %}
    {% for centre, reach, verdict in answers(item, 0) %}
    {{ answer(centre, verdict, reach) }}
    {% endfor %}
    {% endif %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
