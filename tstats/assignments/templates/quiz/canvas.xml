<?xml version="1.0" encoding="UTF-8"?>
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro material(text, type) %}
<material><mattext texttype="text/{{ type }}">{{ text|forceescape }}</mattext></material>
{%- endmacro %}
{% set types = {"written": "essay", "choice": "multiple_choice", "number": "numerical", "interval": "numerical"} %}
{% set outcomes %}<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>{% endset %}
{% set full_marks %}<setvar action="Set" varname="SCORE">100</setvar>{% endset %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ name }}" title="{{ title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for items in bank %}
{% set points = "%g" % items[0].exercise.points %}
<section ident="{{ identifier(name, items[0].group) }}" title="{{ items[0].group }}">
  <selection_ordering><selection>
    <selection_number>1</selection_number>
    <selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension>
  </selection></selection_ordering>
  {% for item in items %}
  <item ident="{{ identifier(name, item.name) }}" title="{{ item.name }}">
    <itemmetadata><qtimetadata>
      {{ field("question_type", types[item.kind] ~ "_question") }}
      {{ field("points_possible", points) }}
    </qtimetadata></itemmetadata>

    {% if item.kind == "written" %}
    <presentation>
      {{ material("<div>%s</div>" % item.html(), "html") }}
      <response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1"/></render_fib></response_str>
    </presentation>
    <resprocessing>
      {{ outcomes }}
      <respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
    </resprocessing>

    {% elif item.kind == "choice" %}
    <presentation>
      {{ material("<div>%s</div>" % item.html(), "html") }}
      <response_lid ident="response1" rcardinality="Single"><render_choice>
        {% for letter, option in item.question.options.items() %}
        <response_label ident="{{ ord(letter) }}">{{ material(option, "plain") }}</response_label>
        {% endfor %}
      </render_choice></response_lid>
    </presentation>
    <resprocessing>
      {{ outcomes }}
      {% for letter in item.question.options %}
      <respcondition continue="Yes">
        <conditionvar><varequal respident="response1">{{ ord(letter) }}</varequal></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="{{ ord(letter) }}_fb"/>
      </respcondition>
      {% endfor %}
      <respcondition continue="No">
        <conditionvar><varequal respident="response1">{{ ord(item.question.right) }}</varequal></conditionvar>
        {{ full_marks }}
      </respcondition>
    </resprocessing>
    {% for letter, verdict in item.question.verdicts.items() %}
    <itemfeedback ident="{{ ord(letter) }}_fb"><flow_mat>{{ material(verdict.message, "plain") }}</flow_mat></itemfeedback>
    {% endfor %}

    {% else %}
    {% set scale, accepted, mistakes = numerical(item) %}
    {% set text %}
<div>{{ item.html()|safe }}
<p>{{ "Enter only the upper limit of the interval. " if item.kind == "interval" }}{{ item.advice }}
{{- " Enter your answer multiplied by {:,}.".format(scale) if scale > 1 }}</p></div>
    {%- endset %}
    <presentation>
      {{ material(text, "html") }}
      <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
    </presentation>
    <resprocessing>
      {{ outcomes }}
      {% for low, high in accepted %}
      <respcondition continue="No">
        <conditionvar><vargte respident="response1">{{ "%.4f" % low }}</vargte><varlte respident="response1">{{ "%.4f" % high }}</varlte></conditionvar>
        {{ full_marks }}
      </respcondition>
      {% endfor %}
      {% if mistakes %}
      <respcondition continue="Yes">
        <conditionvar><other/></conditionvar>
        <displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/>
      </respcondition>
      {% endif %}
    </resprocessing>
    {% if mistakes %}
    {% set note %}
<p>Is your answer one of these?</p><ul>{% for message, result in mistakes.items() %}<li>About {{ "%.4g" % result }}: {{ message }}</li>{% endfor %}</ul>
    {%- endset %}
    <itemfeedback ident="general_incorrect_fb"><flow_mat>{{ material(note, "html") }}</flow_mat></itemfeedback>
    {% endif %}
    {% endif %}
  </item>
  {% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
