{% if opens %}
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t>{{ title }}</w:t></w:r></w:p>
<w:p><w:r><w:t>{{ opening }}</w:t></w:r></w:p>
{% for heading, points in first_page.items() %}
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>{{ heading }}</w:t></w:r></w:p>
{% for point in points %}
<w:p><w:pPr><w:pStyle w:val="ListBullet"/></w:pPr><w:r><w:t>{{ point }}</w:t></w:r></w:p>
{% endfor %}
{% endfor %}
{% endif %}
{% for section in sections %}
<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:pageBreakBefore/></w:pPr><w:r><w:t>{{ section.heading }}</w:t></w:r></w:p>
{% for label, value in section.details %}
<w:p><w:pPr><w:pStyle w:val="Detail"/></w:pPr><w:r><w:rPr><w:rStyle w:val="Strong"/></w:rPr><w:t xml:space="preserve">{{ label }}: </w:t></w:r><w:r><w:t>{{ value }}</w:t></w:r></w:p>
{% endfor %}
{% for lines, citation, is_ruled in section.quotes %}
<w:p>{% if is_ruled %}<w:pPr><w:pBdr><w:top w:val="single" w:sz="4" w:space="8" w:color="BBBBBB"/></w:pBdr></w:pPr>{% endif %}<w:r><w:t>{{ lines | join("</w:t><w:br/><w:t>" | safe) }}</w:t></w:r>
{%- if citation %}<w:r><w:rPr><w:rStyle w:val="Citation"/></w:rPr><w:t xml:space="preserve"> ({{ citation }})</w:t></w:r>{% endif %}</w:p>
{% else %}
<w:p><w:r><w:rPr><w:rStyle w:val="Emphasis"/></w:rPr><w:t>{{ nothing_kept }}</w:t></w:r></w:p>
{% endfor %}
{% endfor %}
{% if closes %}
{# Letter, with margins that leave the text inside an A4 sheet too. The first page has no footer. #}
<w:sectPr><w:footerReference w:type="default" r:id="rId4"/><w:pgSz w:w="12240" w:h="15840"/><w:pgMar w:top="1200" w:right="1620" w:bottom="1300" w:left="1620" w:header="600" w:footer="700" w:gutter="0"/><w:titlePg/></w:sectPr>
</w:body>
</w:document>
{% endif %}
