<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:ftr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>
{# The heading in force, so that every page says whom it is about. #}
<w:fldSimple w:instr=" STYLEREF 1 "><w:r><w:t></w:t></w:r></w:fldSimple>
<w:r><w:tab/><w:t xml:space="preserve">Page </w:t></w:r>
<w:fldSimple w:instr=" PAGE "><w:r><w:t>1</w:t></w:r></w:fldSimple>
</w:p>
</w:ftr>
